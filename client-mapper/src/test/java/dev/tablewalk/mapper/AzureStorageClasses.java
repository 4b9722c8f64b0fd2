package dev.tablewalk.mapper;

import com.microsoft.azure.storage.table.Encrypt;
import com.microsoft.azure.storage.table.Ignore;
import com.microsoft.azure.storage.table.StoreAs;
import com.microsoft.azure.storage.table.TableServiceEntity;
import java.time.DayOfWeek;
import java.util.Date;
import java.util.List;
import java.util.UUID;

/** Classes as users of azure-storage write them. */
public final class AzureStorageClasses {
    private AzureStorageClasses() {}

    /** As in Microsoft's own tutorial. */
    public static class Customer extends TableServiceEntity {
        private String email;
        private String phoneNumber;

        public String getEmail() {
            return email;
        }

        public void setEmail(String value) {
            email = value;
        }

        public String getPhoneNumber() {
            return phoneNumber;
        }

        public void setPhoneNumber(String value) {
            phoneNumber = value;
        }

        public Customer() {}

        public Customer(String last, String first) {
            super(last, first);
        }
    }

    public static class Primitives extends TableServiceEntity {
        private int count;
        private long total;
        private double ratio;
        private boolean active;
        private byte[] data;

        public int getCount() {
            return count;
        }

        public void setCount(int value) {
            count = value;
        }

        public long getTotal() {
            return total;
        }

        public void setTotal(long value) {
            total = value;
        }

        public double getRatio() {
            return ratio;
        }

        public void setRatio(double value) {
            ratio = value;
        }

        public boolean getActive() {
            return active;
        }

        public void setActive(boolean value) {
            active = value;
        }

        public byte[] getData() {
            return data;
        }

        public void setData(byte[] value) {
            data = value;
        }
    }

    public static class Boxed extends TableServiceEntity {
        private Integer count;
        private Long total;
        private Double ratio;
        private Boolean active;
        private Byte[] data;
        private UUID id;
        private Date born;
        private String absent;

        public Integer getCount() {
            return count;
        }

        public void setCount(Integer value) {
            count = value;
        }

        public Long getTotal() {
            return total;
        }

        public void setTotal(Long value) {
            total = value;
        }

        public Double getRatio() {
            return ratio;
        }

        public void setRatio(Double value) {
            ratio = value;
        }

        public Boolean getActive() {
            return active;
        }

        public void setActive(Boolean value) {
            active = value;
        }

        public Byte[] getData() {
            return data;
        }

        public void setData(Byte[] value) {
            data = value;
        }

        public UUID getId() {
            return id;
        }

        public void setId(UUID value) {
            id = value;
        }

        public Date getBorn() {
            return born;
        }

        public void setBorn(Date value) {
            born = value;
        }

        public String getAbsent() {
            return absent;
        }

        public void setAbsent(String value) {
            absent = value;
        }
    }

    public static class Account extends TableServiceEntity {
        private String name;
        private int logins;
        private String password;
        private String token;

        @StoreAs(name = "user_name")
        public String getName() {
            return name;
        }

        public void setName(String value) {
            name = value;
        }

        public int getLogins() {
            return logins;
        }

        @StoreAs(name = "n")
        public void setLogins(int value) {
            logins = value;
        }

        @Ignore
        public String getPassword() {
            return password;
        }

        public void setPassword(String value) {
            password = value;
        }

        public String getToken() {
            return token;
        }

        @Ignore
        public void setToken(String value) {
            token = value;
        }
    }

    /** Names come from the accessors, whatever the fields are called. */
    public static class OddNames extends TableServiceEntity {
        private String mAddress;
        private int x;
        private String contact;
        private String size;
        private String lastModified;

        public String getURL() {
            return mAddress;
        }

        public void setURL(String value) {
            mAddress = value;
        }

        public int getxCoord() {
            return x;
        }

        public void setxCoord(int value) {
            x = value;
        }

        public String getEMail() {
            return contact;
        }

        public void setEMail(String value) {
            contact = value;
        }

        public String getSize2() {
            return size;
        }

        public void setSize2(String value) {
            size = value;
        }

        public String getLastModified() {
            return lastModified;
        }

        public void setLastModified(String value) {
            lastModified = value;
        }
    }

    /** Only Kept has the accessors that azure-storage wants. */
    public static class OddAccessors extends TableServiceEntity {
        public String bare = "field";
        private boolean enabled = true;
        private String kept = "kept";

        public boolean isEnabled() {
            return enabled;
        }

        public void setEnabled(boolean value) {
            enabled = value;
        }

        public String getDerived() {
            return kept + "!";
        }

        public String getFluent() {
            return bare;
        }

        public OddAccessors setFluent(String value) {
            bare = value;
            return this;
        }

        public long getMismatched() {
            return 1;
        }

        public void setMismatched(int value) {
            bare = "" + value;
        }

        String getHidden() {
            return bare;
        }

        void setHidden(String value) {
            bare = value;
        }

        public String getKept() {
            return kept;
        }

        public void setKept(String value) {
            kept = value;
        }
    }

    abstract static class Audited extends TableServiceEntity {
        private Date created;
        private String author;

        @StoreAs(name = "CreatedAt")
        public Date getCreated() {
            return created;
        }

        public void setCreated(Date value) {
            created = value;
        }

        public String getAuthor() {
            return author;
        }

        public void setAuthor(String value) {
            author = value;
        }
    }

    public static class Article extends Audited {
        private String title;

        public String getTitle() {
            return title;
        }

        public void setTitle(String value) {
            title = value;
        }

        @Override
        @StoreAs(name = "By")
        public String getAuthor() {
            return super.getAuthor();
        }
    }

    /** An enum and a list behind accessors of text, with no field of that name. */
    public static class Converted extends TableServiceEntity {
        private DayOfWeek day = DayOfWeek.MONDAY;
        private List<String> tags = List.of();

        @Ignore
        public DayOfWeek getDay() {
            return day;
        }

        @Ignore
        public void setDay(DayOfWeek value) {
            day = value;
        }

        public String getDayName() {
            return day.name();
        }

        public void setDayName(String value) {
            day = DayOfWeek.valueOf(value);
        }

        public String getTagList() {
            return String.join(",", tags);
        }

        public void setTagList(String value) {
            tags = List.of(value.split(","));
        }
    }

    /** Its keys are also properties, and it has initial values. */
    public static class Reading extends TableServiceEntity {
        private int retries = 3;

        public String getDevice() {
            return partitionKey;
        }

        public void setDevice(String value) {
            partitionKey = value;
        }

        public int getRetries() {
            return retries;
        }

        public void setRetries(int value) {
            retries = value;
        }
    }

    /** With our annotations added. */
    public static class Annotated extends TableServiceEntity {
        private String text;
        private String secret;

        @Large
        public String getText() {
            return text;
        }

        public void setText(String value) {
            text = value;
        }

        @Ignore
        public String getSecret() {
            return secret;
        }

        public void setSecret(String value) {
            secret = value;
        }

        @Override
        @PartitionKey
        public String getPartitionKey() {
            return partitionKey;
        }

        @Override
        @RowKey
        public String getRowKey() {
            return rowKey;
        }
    }

    public static class Encrypted extends TableServiceEntity {
        private String card;

        @Encrypt
        public String getCard() {
            return card;
        }

        public void setCard(String value) {
            card = value;
        }
    }

    /** The getter has lost its @Ignore, so azure-storage would store the password. */
    public static class Overriding extends Account {
        @Override
        public String getPassword() {
            return super.getPassword();
        }
    }
}
