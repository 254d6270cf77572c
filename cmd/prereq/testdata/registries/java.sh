# A private JDK trusts the authorities that the usual variables name.
put pom.xml <<'F'
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>shop</artifactId><version>1</version>
  <properties><maven.compiler.source>21</maven.compiler.source><maven.compiler.target>21</maven.compiler.target></properties>
</project>
F
echo 'public class Shop { public static void main(String[] a) { System.out.println(Runtime.version().feature()); } }' | put src/main/java/Shop.java
echo 21 >.java-version; setup
says '✓ built'
test "$(prereq run -- java -cp target/classes Shop 2>/dev/null)" = 21
