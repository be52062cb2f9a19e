<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.cloudconnectors</groupId>
    <artifactId>benchmarks</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>benchmarks-datahub</artifactId>
  <name>Benchmarks: Alibaba Cloud DataHub</name>

  <dependencies>
    <dependency>
      <groupId>io.cloudconnectors</groupId>
      <artifactId>benchmarks-harness</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- With the libraries that it ships with, but for its logging. -->
      <groupId>com.aliyun.datahub</groupId>
      <artifactId>aliyun-sdk-datahub</artifactId>
      <version>2.21.6-public</version>
      <exclusions>
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>seatunnel-peer</id>
            <phase>package</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.seatunnel</groupId>
                  <artifactId>connector-datahub</artifactId>
                  <!-- The newest release that resolves. -->
                  <version>2.3.4</version>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
