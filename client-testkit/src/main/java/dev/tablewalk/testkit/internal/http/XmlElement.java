package dev.tablewalk.testkit.internal.http;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** The little XML that access policies and service properties need. Whatever is wrong with a document gets Storage's one error. */
public record XmlElement(Element element) {
    public static final String DECLARATION = "<?xml version=\"1.0\" encoding=\"utf-8\"?>";

    public static XmlElement parse(byte[] body, String root) {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            factory.setAttribute("jdk.xml.maxElementDepth", "16");
            DocumentBuilder builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            Element parsed = builder.parse(new ByteArrayInputStream(body)).getDocumentElement();
            require(parsed.getTagName().equals(root));
            return new XmlElement(parsed);
        } catch (IOException | SAXException | ParserConfigurationException e) {
            throw invalid();
        }
    }

    public List<XmlElement> all(String name) {
        List<XmlElement> found = new ArrayList<>();
        for (Node child = element.getFirstChild(); child != null; child = child.getNextSibling()) {
            if (child instanceof Element named && named.getTagName().equals(name)) found.add(new XmlElement(named));
        }
        return found;
    }

    public Optional<XmlElement> child(String name) {
        return all(name).stream().findFirst();
    }

    /** Empty if the child is missing. */
    public String text(String name) {
        return child(name).map(child -> child.element.getTextContent()).orElse("");
    }

    public static void require(boolean sound) {
        if (!sound) throw invalid();
    }

    public static ServiceError invalid() {
        return ServiceError.bad("InvalidXmlDocument", "XML specified is not syntactically valid.");
    }

    /** An element around XML that has been written already. */
    public static String around(String name, String xml) {
        return xml.isEmpty() ? "<" + name + " />" : "<" + name + ">" + xml + "</" + name + ">";
    }

    /** An element with text, or nothing for null. */
    public static String of(String name, @Nullable Object value) {
        return value == null ? "" : around(name, escape(value.toString()));
    }

    static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
