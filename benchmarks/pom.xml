<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tablewalk</groupId>
    <artifactId>tablewalk-parent</artifactId>
    <version>1.2.0</version>
  </parent>

  <artifactId>tablewalk-benchmarks</artifactId>
  <name>Tablewalk benchmarks</name>
  <description>Side-by-side measurements. Not published.</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.install.skip>true</maven.install.skip>
    <maven.source.skip>true</maven.source.skip>
    <not.a.library>true</not.a.library>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tablewalk</groupId>
      <artifactId>tablewalk-mapper</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tablewalk</groupId>
      <artifactId>tablewalk-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tablewalk</groupId>
      <artifactId>tablewalk-test-support</artifactId>
    </dependency>
    <dependency>
      <groupId>com.azure</groupId>
      <artifactId>azure-data-tables</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.microsoft.azure</groupId>
      <artifactId>azure-storage</artifactId>
      <version>8.6.6</version>
      <scope>provided</scope>
    </dependency>
    <!-- Only so that the command's jar is built before the benchmarks run it. -->
    <dependency>
      <groupId>dev.tablewalk</groupId>
      <artifactId>tablewalk-cli</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- Runs the benchmarks once they are compiled: -Dbenchmarks=all -->
      <id>run-benchmarks</id>
      <activation>
        <property>
          <name>benchmarks</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <arguments>
                    <argument>-Dtablewalk.root=${maven.multiModuleProjectDirectory}</argument>
                    <argument>-Dmaven.home=${maven.home}</argument>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>dev.tablewalk.benchmarks.Benchmarks</argument>
                    <argument>${benchmarks}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
