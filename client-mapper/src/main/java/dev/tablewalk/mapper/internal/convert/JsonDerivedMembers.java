package dev.tablewalk.mapper.internal.convert;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.module.SimpleModule;

/**
 * Jackson writes a getter such as {@code isBulk()} as a member, and then cannot read it. This skips those members alone, so that
 * an unknown one is still an error and is never dropped on writing back.
 */
final class JsonDerivedMembers extends BeanDeserializerModifier {
    private static final long serialVersionUID = 1L;

    static SimpleModule module() {
        return new SimpleModule("tablewalk-derived").setDeserializerModifier(new JsonDerivedMembers());
    }

    @Override
    public BeanDeserializerBuilder updateBuilder(
            DeserializationConfig config, BeanDescription bean, BeanDeserializerBuilder builder) {
        for (BeanPropertyDefinition member : bean.findProperties()) {
            if (!member.hasGetter() || member.hasSetter() || member.hasField() || member.hasConstructorParameter()) {
                continue;
            }
            // A bean may keep a collection that is filled through its getter. A record keeps only its components.
            if (builder.hasProperty(member.getFullName())
                    && !bean.getBeanClass().isRecord()) {
                continue;
            }
            builder.removeProperty(member.getFullName());
            builder.addIgnorable(member.getName());
        }
        return builder;
    }
}
