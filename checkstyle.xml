<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout belongs to the formatter; these rules look for mistakes and for files that outgrew one job. -->
<module name="Checker">
  <property name="fileExtensions" value="java"/>
  <module name="FileLength">
    <property name="max" value="600"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="ConstantName"/>
    <module name="CovariantEquals"/>
    <module name="DefaultComesLast"/>
    <module name="EmptyCatchBlock"/>
    <module name="EmptyStatement"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="IllegalImport"/>
    <module name="MemberName"/>
    <module name="MethodLength">
      <property name="max" value="90"/>
    </module>
    <module name="MethodName"/>
    <module name="ModifierOrder"/>
    <module name="NeedBraces">
      <property name="allowSingleLineStatement" value="true"/>
    </module>
    <module name="NoFinalizer"/>
    <module name="OneStatementPerLine"/>
    <module name="OneTopLevelClass"/>
    <module name="RedundantImport"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="StringLiteralEquality"/>
    <module name="TypeName"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="UpperEll"/>
  </module>
</module>
