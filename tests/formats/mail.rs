//! Mailboxes and messages.

use encoding_rs::{EUC_KR, ISO_2022_JP, KOI8_R, WINDOWS_1252};

use super::*;

#[test]
fn every_mbox_dialect_is_split() {
    for envelope in [
        ENVELOPE,
        "From - Sat Jun 12 08:30:00 2021",
        "From -",
        "From 170233@xxx Sat Jun 12 08:30:00 +0000 2021",
        "From kit at wheelers.example  Sat Jun 12 08:30:00 2021",
        "From ???@??? Sat Jun 12 08:30 PDT 2021",
        "From 0123456789abcdef0123456789abcdef01234567 Mon Sep 17 00:00:00 2001",
    ] {
        read("rides", mbox(envelope, &pair())).has("title", SUBJECTS);
    }
}

#[test]
fn line_endings_and_missing_blank_lines_change_nothing() {
    let plain = mbox(ENVELOPE, &pair());
    for content in [
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        plain.replace("\n\nFrom ", "\nFrom "),
    ] {
        read("rides", content)
            .has("text", &["We meet at the bridge.", "It fell off near the ford."]);
    }
}

#[test]
fn a_from_line_in_a_body_starts_no_message() {
    let patch = format!(
        "Try:\n\nFrom {} Mon Sep 17 00:00:00 2001\n{}",
        "ab".repeat(20),
        message("[PATCH] gears", "", "Done.")
    );
    for body in [
        "Plan:\n\nFrom the bridge we head west.",
        "From 9:30 until dusk\nRoute: the coast",
        patch.trim_end(),
    ] {
        read("rides", mbox(ENVELOPE, &[message("A", "", body), message("B", "", "Fine.")]))
            .has("text", &[body, "Fine."]);
    }
}

#[test]
fn escaped_from_lines_lose_one_mark() {
    read("rides", mbox(ENVELOPE, &[message("A", "", ">From Leeds.\n>>From York.")]))
        .has("text", &["From Leeds.\n>From York."]);
}

#[test]
fn a_true_content_length_protects_a_body_and_a_false_one_is_ignored() {
    let body = format!("See:\n\n{ENVELOPE}\n{}", pair()[0].trim_end());
    let sized =
        |length: usize, body: &str| message("A", &format!("Content-Length: {length}\n"), body);
    let messages = [sized(body.len() + 1, &body), sized(30, "Short."), sized(9999, "Last.")];
    read("rides", mbox(ENVELOPE, &messages)).has("text", &[&body, "Short.", "Last."]);
}

#[test]
fn thunderbird_indexes_and_deleted_messages_are_named_but_not_read() {
    let messages = [
        message("Kept", "X-Mozilla-Status: 0001\n", "Yes."),
        message("Gone", "X-Mozilla-Status: 0009\n", "No."),
    ];
    let folder = Folder::new()
        .with("Inbox", mbox("From - Sat Jun 12 08:30:00 2021", &messages))
        .with("Inbox.msf", "// index");
    folder
        .read()
        .has("title", &["Kept"])
        .has("source", &["Inbox"])
        .says("Inbox.msf")
        .says("deleted");
}

#[test]
fn takeout_labels_are_sources() {
    let labelled = message("A", "X-Gmail-Labels: Unread,Inbox,\"Rides, long\"\n", "Hello.");
    read("All mail.mbox", mbox(ENVELOPE, &[labelled]))
        .has("source", &["Rides, long"])
        .has("fields/labels", &[r#"["Unread","Inbox","Rides, long"]"#]);
}

#[test]
fn a_pipermail_month_is_named_for_its_list_and_its_senders_are_undisguised() {
    let month = mbox(ENVELOPE, &pair()).replacen(
        "Kit Vale <kit@wheelers.example>",
        "kit at wheelers.example (Kit Vale)",
        1,
    );
    read("touring/2021-June.txt", month)
        .has("source", &["touring"; 2])
        .has("author", &["Kit Vale <kit@wheelers.example>"; 2]);
}

#[test]
fn maildirs_spools_and_apple_mail_name_their_folders() {
    let text = |subject| message(subject, "", "Hello.");
    let emlx = format!("{}\n{}<?xml version=\"1.0\"?><plist/>", text("E").len(), text("E"));
    Folder::new()
        .with("cur/11:2,S", text("A"))
        .with(".Touring/new/12", mbox(ENVELOPE, &[text("B")]))
        .with("tmp/13", text("Half delivered"))
        .with("rec/bicycles/tech/14", text("C"))
        .with("saved/note.eml", "Subject: D\n\nHello.\n")
        .with("Racing.mbox/0A1B/Data/Messages/15.emlx", emlx)
        .read()
        .has("source", &["club", "Touring", "rec.bicycles.tech", "saved", "Racing"])
        .has("text", &["Hello."; 5])
        .says("not yet delivered");
}

#[test]
fn rnews_batches_and_mmdf_are_split() {
    let article = |text: &String| format!("Newsgroups: rec.bicycles.misc\n{text}");
    let batch: String =
        pair().iter().map(article).map(|text| format!("#! rnews {}\n{text}", text.len())).collect();
    read("batch", batch).has("title", SUBJECTS).has("source", &["rec.bicycles.misc"; 2]);
    read("box", pair().map(|text| format!("\x01\x01\x01\x01\n{text}\x01\x01\x01\x01\n")).concat())
        .has("title", SUBJECTS);
}

/// A commit for `git fast-import`, whose only file is `m` for a new message or `d` for a withdrawal.
fn inbox_commit(file: &str, message: &str) -> String {
    format!(
        "commit refs/heads/master\ncommitter K <k@example.org> 1 +0000\ndata 0\ndeleteall\n\
         M 100644 inline {file}\ndata {}\n{message}\n",
        message.len()
    )
}

fn import_commits(repository: &Path, commits: &[String]) {
    let mut git = assert_cmd::Command::new("git");
    git.arg("--git-dir").arg(repository).args(["fast-import", "--quiet"]);
    git.write_stdin(commits.concat()).assert().success();
}

#[test]
fn a_public_inbox_is_read_without_its_withdrawn_messages() {
    crate::programs::require("git", "git");
    let folder = Folder::new().with("inbox.lock", "").with("description", "The club list");
    let repository = folder.path().join("git/0.git");
    let mut git = assert_cmd::Command::new("git");
    git.args(["init", "--bare", "-q"]).arg(&repository).assert().success();
    let [first, second] = pair();
    let spam = message("Spam", "", "Buy.");
    let commits = [inbox_commit("m", &first), inbox_commit("m", &spam), inbox_commit("d", &spam)];
    import_commits(&repository, &commits);
    folder.read().has("title", &SUBJECTS[..1]).has("source", &["club"]);

    let on_top =
        inbox_commit("m", &second).replace("data 0\n", "data 0\nfrom refs/heads/master^0\n");
    import_commits(&repository, &[on_top]);
    folder.read().has("title", SUBJECTS);
}

#[test]
fn only_true_copies_are_merged_and_reply_loops_end() {
    let with = |id: &str, parent: &str, body: &str| {
        message("A", &format!("Message-ID: <{id}@w>\nIn-Reply-To: <{parent}@w>\n"), body)
    };
    let messages = [
        with("1", "2", "Chains."),
        with("1", "2", "Chains."),
        with("1", "2", "Saddles."),
        with("2", "1", "Pedals."),
    ];
    read("rides", mbox(ENVELOPE, &messages)).has("text", &["Chains.", "Saddles.", "Pedals."]);
}

#[test]
fn each_message_has_its_own_charset_declared_or_not() {
    let russian = "Мы встречаемся у моста в девять часов утра.";
    let one = |headers: &str, body: &str, encoding| {
        encoded(&mbox(ENVELOPE, &[message("A", headers, body)]), encoding)
    };
    let content = [
        one("", FRENCH, WINDOWS_1252),
        one("", "Smörgås för två.", encoding_rs::UTF_8),
        one("Content-Type: text/plain; charset=us-ascii\n", russian, KOI8_R),
        one("Content-Type: text/plain; charset=\"KS_C_5601-1987\"\n", "자전거 여행", EUC_KR),
        one("Content-Type: text/plain; charset=iso-2022-jp\n", "自転車の旅", ISO_2022_JP),
    ];
    read("rides", content.concat())
        .has("text", &[FRENCH, "Smörgås för två.", russian, "자전거 여행", "自転車の旅"]);
}

#[test]
fn headers_are_decoded_and_transport_headers_left_out() {
    let headers = "To: =?iso-8859-1?Q?Ren=E9?= <rene@wheelers.example>\nReceived: by relay\n";
    read("a", message("Re: [club] =?UTF-8?B?Q2Fmww==?=\n =?UTF-8?B?qSBzdG9w?=", headers, "Yes."))
        .has("title", &["Re: [club] Café stop"])
        .has("fields", &[r#"{"to":"René <rene@wheelers.example>"}"#]);
}

#[test]
fn html_gives_the_text_when_plain_text_is_missing_or_blank() {
    let html = "<style>p{color:red}</style><table><tr><td>spoke</td><td>nipple</td></tr></table><blockquote>Which&nbsp;size?</blockquote>";
    let both = |plain: &str| {
        let body = format!("--z\n\n{plain}\n--z\nContent-Type: text/html\n\n{html}\n--z--");
        message("A", "Content-Type: multipart/alternative; boundary=z\n", &body)
    };
    let text = "spoke nipple\n\n> Which size?";
    let messages = [message("B", "Content-Type: TEXT/HTML\n", html), both("  "), both("Plain.")];
    read("rides", mbox(ENVELOPE, &messages)).has("text", &[text, text, "Plain."]);
}

#[test]
fn flowed_text_is_joined() {
    let body = "> Shall we \n> go?\nYes, at \nnine.";
    read("a", message("A", "Content-Type: text/plain; format=flowed\n", body))
        .has("text", &["> Shall we go?\nYes, at nine."]);
}

#[test]
fn forwarded_messages_and_attachments_add_their_text() {
    let body = format!(
        "--z\nContent-Type: application/octet-stream; name*=utf-8''itin%C3%A9raire.txt\nContent-Transfer-Encoding: base64\n\nVHVybiBsZWZ0Lg==\n\
         --z\n\nSee below.\n--z\nContent-Type: message/rfc822\n\n{}--z--",
        pair()[1]
    );
    read("a", message("Fwd", "Content-Type: multipart/mixed; boundary=z\n", &body))
        .has("attachments", &[r#"["itinéraire.txt"]"#])
        .has("text", &["See below.\n\nFrom: Kit Vale <kit@wheelers.example>\nSubject: Lost pump\n\nIt fell off near the ford.\n\nTurn left."]);
}

#[test]
fn odd_dates_are_read_and_missing_ones_stay_unknown() {
    let cases = [
        ("Tue, 2 Jan 102 09:00 EST", "2002-01-02T14:00:00Z"),
        ("3 Feb 98 10:00:00 +0100", "1998-02-03T09:00:00Z"),
        ("Fri Mar  4 11:00:00 2005", "2005-03-04T11:00:00Z"),
        // The envelope's date stands in for one that cannot be read.
        ("soon", "2021-06-12T08:30:00Z"),
    ];
    let messages = cases.map(|(date, _)| message(date, &format!("Date: {date}\n"), "Hello."));
    let mut expected = cases.map(|(_, date)| date).to_vec();
    expected.push("");
    Folder::new()
        .with("rides", mbox(ENVELOPE, &messages))
        .with("undated", message("A", "", "Hello."))
        .read()
        .has("date", &expected);
}

#[test]
fn a_note_that_opens_with_a_colon_is_no_message() {
    let note = "Note: bring lights.\nDate: Friday\nThe lane is dark.";
    read("reminder.txt", note).has("text", &[note]).has("title", &["reminder"]);
}

#[test]
fn takeout_labels_are_understood_in_other_languages() {
    let labelled = |labels: &str| message(labels, &format!("X-Gmail-Labels: {labels}\n"), "Hello.");
    let messages = [
        "=?UTF-8?Q?Archiviert,Ge=C3=B6ffnet,Kategorie_Foren,Touren?=",
        "Важные,Входящие,Категория Форумы",
        "Pósthólf,Opnað,Ferðir",
    ];
    read("All mail.mbox", mbox(ENVELOPE, &messages.map(labelled)))
        .has("source", &["Touren", "Входящие", "Ferðir"]);
}

#[test]
fn a_second_envelope_line_hides_no_message() {
    let envelope = format!("{ENVELOPE}\n>{ENVELOPE}\n>>{ENVELOPE} remote from relay");
    read("rides", mbox(&envelope, &pair())).has("title", SUBJECTS);
    read("1", format!(">{ENVELOPE}\n{}", pair()[0])).has("title", &SUBJECTS[..1]);
}

#[test]
fn the_real_author_is_found_behind_a_list() {
    let kit = "Kit Vale <kit@wheelers.example>";
    for (from, headers, author) in [
        ("\"'Kit Vale' via Rides\" <r@lists.example>", format!("X-Original-From: {kit}"), kit),
        ("Kit Vale via Rides <r@lists.example>", format!("Reply-To: r@lists.example, {kit}"), kit),
        ("Kit Vale via Rides <r@lists.example>", format!("Cc: \"Lind, Bo\" <b@b>, {kit}"), kit),
        ("Kit Vale via groups.io <kit=wheelers.example@groups.io>", "To: bo".to_owned(), kit),
        ("Kit Vale via Rides <rides@lists.example>", "To: bo".to_owned(), "Kit Vale"),
        ("kit at wheelers.example (Kit Vale via Rides)", "To: bo".to_owned(), kit),
        (
            "Kit [rides] <r@lists.example>",
            format!("To: r@lists.example\nX-Original-From: {kit}"),
            kit,
        ),
        ("\"Kit Vale (via r Mailing List)\" <r@lists.example>", format!("Reply-To: {kit}"), kit),
        ("\"Kit Vale kit@wheelers.example [r]\" <r@lists.example>", "To: bo".to_owned(), kit),
        ("Kit Vale <kit@wheelers.example.INVALID>", "To: bo".to_owned(), kit),
        ("Kit Vale <kit=40wheelers.example@dmarc.lists.example>", "To: bo".to_owned(), kit),
        ("kit--- via Rides <r@lists.example>", "Cc: kit@w.example".to_owned(), "kit@w.example"),
        (kit, "X-Original-From: bo@wheelers.example".to_owned(), kit),
    ] {
        read("a.eml", format!("From: {from}\n{headers}\n\nHello.")).has("author", &[author]);
    }
}

#[test]
fn an_implausible_date_gives_way_to_that_of_the_servers() {
    let received = "Received: by relay; 12 Jun 2021 08:30:00 +0000\n";
    for (date, servers, expected) in [
        ("1 Jan 2099 10:00 +0000", 1, "2021-06-12T08:30:00Z"),
        ("1 Jan 1980 00:10 +0100", 1, "2021-06-12T08:30:00Z"),
        ("3 Feb 1970 10:00 +0000", 1, "2021-06-12T08:30:00Z"),
        ("12 Jun 2023 08:00 +0000", 1, "2021-06-12T08:30:00Z"),
        ("12 Jun 2001 08:00 +0000", 2, "2021-06-12T08:30:00Z"),
        ("12 Jun 2001 08:00 +0000", 1, "2001-06-12T08:00:00Z"),
        ("12 May 2021 08:00 +0000", 2, "2021-05-12T08:00:00Z"),
        ("1 Jan 2099 10:00 +0000", 0, ""),
    ] {
        let headers = format!("{}Date: {date}\n", received.repeat(servers));
        read("a", message("A", &headers, "Hello.")).has("date", &[expected]);
    }
}

#[test]
fn early_news_and_mail_that_outlook_saved_as_text_have_titles_and_dates() {
    Folder::new()
        .with("1", "Aford.7\nnet.bicycle\nford!kit\nFri Nov 19 16:14:55 1982\nGears\nHello.\n")
        .with("2", "From: ford!bo\nTitle: Chains\nPosted: Sat Nov 20 16:14:55 1982\n\nHello.\n")
        .with(
            "3.txt",
            "From:\tKit\nSent:\tMonday, March 1, 2021 10:00 AM\nSubject:\tPumps\n\nHello.",
        )
        .read()
        .has("title", &["Gears", "Chains", "Pumps"])
        .has("text", &["Hello."; 3])
        .has("date", &["1982-11-19T16:14:55Z", "1982-11-20T16:14:55Z", "2021-03-01T10:00:00Z"]);
}

#[test]
fn the_bookkeeping_of_imap_servers_and_apple_mail_is_named_but_not_read() {
    let internal = message("FOLDER INTERNAL DATA", "X-IMAP: 1623486600 0000000002\n", "Keep.");
    Folder::new()
        .with("rides", mbox(ENVELOPE, &[internal, pair()[0].clone()]))
        .with(
            "A.mbox/Info.plist",
            "<plist><dict><key>MailboxID</key><string>0A</string></dict></plist>",
        )
        .read()
        .has("title", &SUBJECTS[..1])
        .says("rides: line 1: a mail program's own bookkeeping")
        .says("Info.plist: a mail program's own bookkeeping");
}

#[test]
fn folder_names_in_modified_utf7_are_decoded() {
    let text = |subject| message(subject, "", "Hello.");
    Folder::new()
        .with(".Entw&APw-rfe/cur/1", text("A"))
        .with("&BBAEQARFBDgEMg- &- Co", mbox(ENVELOPE, &[text("B")]))
        .with("R&D-notes/a.eml", text("C"))
        .read()
        .has("source", &["Entwürfe", "Архив & Co", "R&D-notes"]);
}

#[test]
fn a_later_epoch_withdraws_messages_from_an_earlier_one() {
    crate::programs::require("git", "git");
    let folder = Folder::new().with("inbox.lock", "");
    let add_epoch = |name: &str, commits: &[String]| {
        let repository = folder.path().join("git").join(name);
        let mut git = assert_cmd::Command::new("git");
        git.args(["init", "--bare", "-q"]).arg(&repository).assert().success();
        import_commits(&repository, commits);
    };
    let [first, second] = pair();
    add_epoch("9.git", &[inbox_commit("m", &first), inbox_commit("m", &second)]);
    folder.read().has("title", SUBJECTS);
    add_epoch("10.git", &[inbox_commit("d", &second)]);
    folder.read().has("title", &SUBJECTS[..1]);
}

#[test]
fn outlook_saves_mail_as_text_in_the_language_of_its_user() {
    let german = "Von:\tKit\r\nGesendet:\tMontag, 1. März 2021 10:00\r\nAn:\tBo\r\n\
        Betreff:\tCôte\r\nAnlagen:\ta.pdf\r\n\r\nSehr schön.\r\n";
    let french = "De\u{A0}:\tKit\nEnvoyé\u{A0}:\tlundi 1 mars 2021 10:00\nPièces jointes:\ta.pdf\n\
        Objet\u{A0}:\tCôte\n\nSehr schön.\n";
    for bytes in [encoded(german, WINDOWS_1252), french.into()] {
        read("a.txt", bytes)
            .has("title", &["Côte"])
            .has("author", &["Kit"])
            .has("date", &["2021-03-01T10:00:00Z"])
            .has("text", &["Sehr schön."]);
    }
    read("a.txt", "Von:\tBonn\nNach:\tKöln\n\nSehr schön.").has("author", &[""]);
}
