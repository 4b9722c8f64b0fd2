package dev.tablewalk.cli.option;

import picocli.CommandLine;

/** A flag's value of the form NAME=VALUE. Unlike a map, a list of these keeps a name that is given twice, so that it can be refused. */
public record Assignment(String name, String value) {
    /** Splits at the first equals sign. */
    public static final class Converter implements CommandLine.ITypeConverter<Assignment> {
        @Override
        public Assignment convert(String text) {
            int sign = text.indexOf('=');
            if (sign < 1) {
                throw new CommandLine.TypeConversionException(
                        "'" + text + "' must be a name, an equals sign and a value");
            }
            return new Assignment(text.substring(0, sign), text.substring(sign + 1));
        }
    }
}
