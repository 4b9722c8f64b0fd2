package dev.tablewalk.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.internal.text.Text;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** An XML element with text or children, which is all that the service's documents use. */
record Xml(String name, StringBuilder content, List<Xml> children) {
    private static final int MAX_DEPTH = 16;

    /** With or without a byte order mark. A DTD is refused, so no entity is ever expanded or fetched. */
    static Xml parse(byte[] body, String root) throws MalformedException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        Deque<Xml> open = new ArrayDeque<>(List.of(of("")));
        try {
            XMLStreamReader in = factory.createXMLStreamReader(
                    new StringReader(new String(body, UTF_8).replaceFirst("^\ufeff", "")));
            while (in.hasNext()) {
                int event = in.next();
                if (event == XMLStreamConstants.DTD) throw new MalformedException("the XML has a DTD");
                if (open.size() > MAX_DEPTH) throw new MalformedException("the XML is nested too deeply");
                if (event == XMLStreamConstants.START_ELEMENT) {
                    Xml child = of(in.getLocalName());
                    open.getLast().children.add(child);
                    open.add(child);
                } else if (event == XMLStreamConstants.END_ELEMENT) {
                    open.removeLast();
                } else if (event == XMLStreamConstants.CHARACTERS) {
                    open.getLast().content.append(in.getText());
                }
            }
        } catch (XMLStreamException e) {
            throw new MalformedException("it is not well-formed XML");
        }
        return open.getFirst().child(root).orElseThrow(() -> new MalformedException("expected the element " + root));
    }

    static Xml of(String name) {
        return new Xml(name, new StringBuilder(), new ArrayList<>());
    }

    /** Adds a child with text, unless the value is null. */
    Xml add(String child, @Nullable Object value) {
        if (value != null) children.add(new Xml(child, new StringBuilder(value.toString()), List.of()));
        return this;
    }

    Xml add(Xml child) {
        children.add(child);
        return this;
    }

    Stream<Xml> all(String child) {
        return children.stream().filter(candidate -> candidate.name.equals(child));
    }

    Optional<Xml> child(String child) {
        return all(child).findFirst();
    }

    /** Empty if the child is missing or has no text. */
    Optional<String> text(String child) {
        return child(child).map(found -> found.content.toString()).filter(text -> !text.isBlank());
    }

    byte[] toBytes() {
        return ("<?xml version=\"1.0\" encoding=\"utf-8\"?>" + this).getBytes(UTF_8);
    }

    @Override
    public String toString() {
        String text = Text.requireWellFormed(content.toString());
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(Text.quote(text) + " holds a control character");
        }
        return "<" + name + ">"
                + text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
                + children.stream().map(Xml::toString).collect(Collectors.joining()) + "</" + name + ">";
    }
}
