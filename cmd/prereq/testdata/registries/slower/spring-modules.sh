# An application of Spring Boot that is one module, and uses another.
echo 21 >.java-version
# pom NAME PARENT REST
pom() { echo "<project><modelVersion>4.0.0</modelVersion><parent>$2</parent><groupId>example</groupId><artifactId>$1</artifactId><version>1</version>$3</project>"; }
boot='<groupId>org.springframework.boot</groupId>' top='<groupId>example</groupId><artifactId>shop</artifactId><version>1</version>'
pom shop "$boot<artifactId>spring-boot-starter-parent</artifactId><version>3.3.5</version>" \
  '<packaging>pom</packaging><modules><module>cart</module><module>web</module></modules>' >pom.xml
pom cart "$top" '' | put cart/pom.xml
pom web "$top" "<dependencies><dependency>${top/shop/cart}</dependency><dependency>$boot<artifactId>spring-boot-starter-web</artifactId></dependency></dependencies>
  <build><plugins><plugin>$boot<artifactId>spring-boot-maven-plugin</artifactId></plugin></plugins></build>" | put web/pom.xml
echo 'package shop; public class Cart { public static String price() { return "seven"; } }' | put cart/src/main/java/shop/Cart.java
echo 'server.port=18800' | put web/src/main/resources/application.properties
put web/src/main/java/shop/Web.java <<'F'
package shop;
@org.springframework.boot.autoconfigure.SpringBootApplication @org.springframework.web.bind.annotation.RestController
public class Web {
  @org.springframework.web.bind.annotation.GetMapping("/") String home() { return Cart.price(); }
  public static void main(String[] arguments) { org.springframework.boot.SpringApplication.run(Web.class); }
}
F
up; get "$(url)" | grep -q seven
prereq stop >$said
