<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
  <property name="localeLanguage" value="en"/>
  <module name="TreeWalker">
    <module name="MagicNumber"/>
    <module name="UnusedImports"/>
    <module name="MatchXpath">
      <property name="query" value="//METHOD_DEF[./IDENT[@text='size']]"/>
    </module>
  </module>
</module>
