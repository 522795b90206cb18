//! The ids and types of MAPI properties, from Microsoft's [MS-OXPROPS] and [MS-OXCDATA].

// The types of values.
pub const TYPE_INTEGER: u16 = 0x0003;
pub const TYPE_OBJECT: u16 = 0x000D;
pub const TYPE_STRING8: u16 = 0x001E;
pub const TYPE_UNICODE: u16 = 0x001F;
pub const TYPE_TIME: u16 = 0x0040;
pub const TYPE_BINARY: u16 = 0x0102;
/// The bit that makes a type a list.
pub const TYPE_LIST: u16 = 0x1000;

/// How many bytes a value of this type has, unless that varies.
pub fn fixed_size(value_type: u16) -> Option<usize> {
    match value_type {
        0x000B => Some(1),
        0x0002 => Some(2),
        0x0001 | TYPE_INTEGER | 0x0004 | 0x000A => Some(4),
        0x0005..=0x0007 | 0x0014 | TYPE_TIME => Some(8),
        0x0048 => Some(16),
        _ => None,
    }
}

// Messages.
pub const IMPORTANCE: u16 = 0x0017;
pub const MESSAGE_CLASS: u16 = 0x001A;
pub const SUBJECT: u16 = 0x0037;
pub const SUBMIT_TIME: u16 = 0x0039;
pub const CONVERSATION_TOPIC: u16 = 0x0070;
pub const CONVERSATION_INDEX: u16 = 0x0071;
pub const TRANSPORT_HEADERS: u16 = 0x007D;
pub const DISPLAY_BCC: u16 = 0x0E02;
pub const DISPLAY_CC: u16 = 0x0E03;
pub const DISPLAY_TO: u16 = 0x0E04;
pub const DELIVERY_TIME: u16 = 0x0E06;
pub const BODY: u16 = 0x1000;
pub const REPORT_TEXT: u16 = 0x1001;
pub const RTF_BODY: u16 = 0x1009;
pub const HTML_BODY: u16 = 0x1013;
pub const MESSAGE_ID: u16 = 0x1035;
pub const REFERENCES: u16 = 0x1039;
pub const IN_REPLY_TO: u16 = 0x1042;
pub const CREATION_TIME: u16 = 0x3007;
pub const INTERNET_CODE_PAGE: u16 = 0x3FDE;
pub const MESSAGE_CODE_PAGE: u16 = 0x3FFD;

// The author, and whoever sent the message on their behalf.
pub const AUTHOR_NAME: u16 = 0x0042;
pub const AUTHOR_ADDRESS: u16 = 0x0065;
pub const AUTHOR_SMTP_ADDRESS: u16 = 0x5D02;
pub const SENDER_NAME: u16 = 0x0C1A;
pub const SENDER_ADDRESS: u16 = 0x0C1F;
pub const SENDER_SMTP_ADDRESS: u16 = 0x5D01;

// Recipients. Folders, attachments and contacts have a display name too.
pub const RECIPIENT_TYPE: u16 = 0x0C15;
pub const DISPLAY_NAME: u16 = 0x3001;
pub const ADDRESS: u16 = 0x3003;
pub const SMTP_ADDRESS: u16 = 0x39FE;

// Attachments.
pub const ATTACHMENT_DATA: u16 = 0x3701;
pub const SHORT_FILE_NAME: u16 = 0x3704;
pub const ATTACHMENT_METHOD: u16 = 0x3705;
pub const FILE_NAME: u16 = 0x3707;
pub const MEDIA_TYPE: u16 = 0x370E;
pub const CONTENT_ID: u16 = 0x3712;
/// The method of an attachment that is a message.
pub const METHOD_EMBEDDED: u64 = 5;

// Stores and folders.
pub const IS_HIDDEN: u16 = 0x10F4;
pub const TOP_FOLDER: u16 = 0x35E0;

// Contacts.
pub const WORK_PHONE: u16 = 0x3A08;
pub const HOME_PHONE: u16 = 0x3A09;
pub const POSTAL_ADDRESS: u16 = 0x3A15;
pub const COMPANY: u16 = 0x3A16;
pub const JOB_TITLE: u16 = 0x3A17;
pub const DEPARTMENT: u16 = 0x3A18;
pub const MOBILE_PHONE: u16 = 0x3A1C;

/// Each file gives its own ids, from this one up, to properties that are known by a name. `named`
/// turns them into the ids below.
pub const FIRST_NAMED: u16 = 0x8000;
pub const EMAIL_1: u16 = 0x8083;
pub const EMAIL_2: u16 = 0x8093;
pub const EMAIL_3: u16 = 0x80A3;
pub const DUE_DATE: u16 = 0x8105;
pub const LOCATION: u16 = 0x8208;
pub const START_TIME: u16 = 0x820D;
pub const END_TIME: u16 = 0x820E;
pub const CATEGORIES: u16 = 0x9000;
