<?xml version="1.0" encoding="UTF-8"?>
<!-- Makes the small jars and class directories. They are for Java 8, so that it can run them too. -->
<project default="samples">
  <macrodef name="compile">
    <attribute name="name"/>
    <attribute name="against" default=""/>
    <sequential>
      <delete dir="target/@{name}"/>
      <mkdir dir="target/@{name}"/>
      <javac srcdir="src/main/@{name}" destdir="target/@{name}" classpath="@{against}" release="8"
             encoding="UTF-8" debug="true" includeantruntime="false">
        <compilerarg value="-Xlint:-options"/>
      </javac>
    </sequential>
  </macrodef>

  <macrodef name="pack">
    <attribute name="package"/>
    <sequential>
      <jar destfile="target/@{package}.jar" basedir="target/programs" includes="com/x/@{package}/**"/>
    </sequential>
  </macrodef>

  <target name="samples">
    <compile name="v1"/>
    <compile name="v2"/>
    <compile name="impostor"/>
    <compile name="programs" against="target/v2"/>

    <jar destfile="target/ext/v1.jar" basedir="target/v1"/>
    <jar destfile="target/impostor.jar" basedir="target/impostor"/>
    <pack package="cases"/>
    <pack package="legacy"/>
    <pack package="modern"/>
    <pack package="common"/>
    <pack package="container"/>
    <pack package="shared"/>
    <pack package="shop"/>
    <pack package="blog"/>
  </target>
</project>
