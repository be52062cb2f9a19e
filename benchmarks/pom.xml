<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.cloudconnectors</groupId>
    <artifactId>seatunnel-cloud-connectors</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>benchmarks</artifactId>
  <packaging>pom</packaging>
  <name>Benchmarks</name>

  <!-- One module for each service, because the vendors' libraries clash. -->
  <modules>
    <module>harness</module>
    <module>dynamodb</module>
    <module>bigtable</module>
    <module>datahub</module>
  </modules>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
  </properties>
</project>
