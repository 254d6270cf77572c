# pom PROPERTIES [BUILD]
pom() {
  echo "<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>shop</artifactId><version>1</version>
    <properties>$1</properties><build>${2-}</build></project>" >pom.xml
}
release() { echo "<maven.compiler.source>$1</maven.compiler.source><maven.compiler.target>$1</maven.compiler.target>"; }

# Code that uses what Java 11 removed, with a wrapper that was saved on Windows.
pom "$(release 8)"; printf '#!/bin/sh\r\nexit 0\r\n' >mvnw; chmod +x mvnw
echo 'public class Shop { javax.xml.bind.JAXBContext context; }' | put src/main/java/Shop.java
setup; test -f target/classes/Shop.class

# A toolchain beside the JDK that runs Maven.
fresh; echo 21 >.java-version
pom "$(release 11)" '<plugins><plugin><artifactId>maven-toolchains-plugin</artifactId><version>3.1.0</version>
  <executions><execution><goals><goal>toolchain</goal></goals></execution></executions>
  <configuration><toolchains><jdk><version>11</version></jdk></toolchains></configuration></plugin></plugins>'
echo 'public class Shop {}' | put src/main/java/Shop.java
setup; says 'toolchain'; test ! -e ~/.m2/toolchains.xml

fresh; echo 21 >.java-version
echo '<project default="all"><target name="all"><mkdir dir="out"/><javac srcdir="src" destdir="out"/></target></project>' >build.xml
echo 'public class Shop {}' | put src/Shop.java
setup; test -f out/Shop.class

# Gradle's wrapper without its jar.
fresh; echo 21 >.java-version; echo "plugins { id 'java' }" >build.gradle
printf '#!/bin/sh\nexec java -cp gradle/wrapper/gradle-wrapper.jar org.gradle.wrapper.GradleWrapperMain "$@"\n' >gradlew; chmod +x gradlew
echo 'distributionUrl=gradle-8.11-bin.zip' | put gradle/wrapper/gradle-wrapper.properties
echo 'public class Shop {}' | put src/main/java/Shop.java
setup; says '✓ built'
