//! The exports of chats and of social networks.

use serde_json::json;

use super::*;

#[test]
fn slack_gets_its_names_from_the_list_of_users_in_a_folder_or_a_zip_file() {
    let users = json!([{"id": "U1", "real_name": "Kit Vale"}, {"id": "U2", "real_name": "Jo Ng"}]);
    let day = json!([
        {"type": "message", "subtype": "channel_join", "user": "U2", "text": "joined", "ts": "1614592700.000100"},
        {"type": "message", "user": "U1", "ts": "1614592800.000100", "thread_ts": "1614592800.000100",
         "text": "<@U2> see <https://w.example/a|the map> &amp; <#C1|rides>", "blocks": [{"text": "see"}]},
        {"type": "message", "user": "U2", "ts": "1614592860.000200", "thread_ts": "1614592800.000100", "text": "Seen."},
    ]);
    let files = [
        ("channels.json", json!([{"id": "C1", "name": "rides", "created": 1}]).to_string()),
        ("rides/2021-03-01.json", day.to_string()),
        ("users.json", users.to_string()),
    ];
    let members: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_str())).collect();
    let unpacked = files.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
    for export in [unpacked.read(), read("export.zip", zip(&members))] {
        export
            .has("text", &["@Jo Ng see the map (https://w.example/a) & #rides", "Seen."])
            .has("author", &["Kit Vale", "Jo Ng"])
            .has("date", &["2021-03-01T10:00:00Z", "2021-03-01T10:01:00Z"])
            .has("source", &["rides"; 2])
            .has_threads(1)
            .says("list of people");
    }
}

#[test]
fn each_chat_of_a_telegram_export_is_a_source_however_long_it_is() {
    let chat = |id: usize, name: &str, count: usize| {
        let message = |number| {
            json!({
                "id": number, "type": "message", "date": "2021-03-01T11:00:00", "date_unixtime": "1614592800",
                "from": "Kit", "from_id": "user1", "text": ["Use ", {"type": "code", "text": "<b>x</b>"}, "."],
                "text_entities": [{"type": "plain", "text": "Use "}],
            })
        };
        json!({"name": name, "id": id, "messages": (0..count).map(message).collect::<Vec<_>>()})
    };
    let contacts = vec![json!({"first_name": "Jo", "date": "2020-01-01T00:00:00"}); 6000];
    let account = json!({
        "personal_information": {"first_name": "Kit"},
        "contacts": {"list": contacts},
        "chats": {"list": [chat(1, "Quiet", 0), chat(2, "Rides", 1500)]},
        "left_chats": {"list": [chat(3, "Hills", 1)]},
    });
    let mut sources = vec!["Rides"; 1500];
    sources.push("Hills");
    read("result.json", account.to_string())
        .has("source", &sources)
        .has("text", &["Use <b>x</b>."; 1501])
        .has("date", &["2021-03-01T10:00:00Z"; 1501]);
    read("result.json", chat(2, "Rides", 2).to_string())
        .has("source", &["Rides"; 2])
        .has("author", &["Kit"; 2]);
}

#[test]
fn whatsapp_is_read_as_each_phone_and_language_writes_it() {
    for stamp in [
        "3/13/21, 7:05\u{202F}PM - ",
        "13.03.21, 19:05 - ",
        "13.03.21,\u{A0}19:05\u{A0}–\u{A0}",
        "13/03/2021 à 19:05 - ",
        "13-03-2021 19:05 - ",
        "13/3/21, 7:05 p. m. - ",
        "2021/3/13 下午7:05 - ",
        "2021. 3. 13. 오후 7:05 - ",
        "[13.3.2021 klo 19.05.00] ",
        "\u{200E}[3/13/21, 7:05:00 PM] ",
        "13/03/2021, 19:05:00: ",
    ] {
        let chat = format!(
            "{stamp}Kit added Jo\r\n{stamp}Kit Vale: Meet at 9:30.\r\nBring: a pump\r\n\
             {stamp}Jo: <Medien ausgeschlossen>\r\n{stamp}~\u{202F}Jo: Fine.\r\n"
        );
        read("chat.txt", chat)
            .has("text", &["Meet at 9:30.\nBring: a pump", "Fine."])
            .has("author", &["Kit Vale", "Jo"])
            .has("date", &["2021-03-13T19:05:00Z"; 2])
            .says("a notice");
    }
    read("chat.txt", "3/4/21, 19:05 - Kit: Ready?\n3/4/21, 19:06 - Jo: Yes.\n")
        .has("date", &[""; 2])
        .says("--date-order");
    read("app.log", "2021-03-13 19:05:00 - INFO: started\n".repeat(4))
        .has("title", &["app"])
        .says("many records");
}

#[test]
fn a_twitter_archive_gives_tweets_and_messages_under_its_owner_s_name() {
    let script = |name: &str, value: Value| format!("window.YTD.{name}.part0 = {value:#}");
    let tweet = json!({"tweet": {
        "id_str": "11", "created_at": "Mon Mar 01 10:00:00 +0000 2021", "full_text": "Nuts &amp; bolts",
        "entities": {"hashtags": [{"text": "kit"}]},
    }});
    let direct = json!({"dmConversation": {"conversationId": "1-2", "messages": [
        {"messageCreate": {"id": "5", "senderId": "1", "text": "Ready?", "createdAt": "2021-03-02T10:00:00.000Z"}},
    ]}});
    Folder::new()
        .with("data/tweets.js", script("tweets", json!([tweet])))
        .with("data/direct-messages.js", script("direct_messages", json!([direct])))
        .with(
            "data/account.js",
            script(
                "account",
                json!([{"account": {"accountId": "1", "accountDisplayName": "Kit"}}]),
            ),
        )
        .with("data/follower.js", script("follower", json!([{"follower": {"accountId": "2"}}])))
        .read()
        .has("text", &["Nuts & bolts", "Ready?"])
        .has("author", &["Kit"; 2])
        .has("date", &["2021-03-01T10:00:00Z", "2021-03-02T10:00:00Z"])
        .has("fields/hashtag", &["kit", ""]);
}

#[test]
fn reddit_comments_join_the_thread_of_their_post() {
    let post = json!({"id": "abcde", "name": "t3_abcde", "title": "Nuts &amp; bolts", "selftext": "[removed]",
        "author": "kit", "subreddit": "wheels", "created_utc": 1_614_592_800});
    let comment = json!({"id": "c1", "name": "t1_c1", "link_id": "t3_abcde", "body": "&gt; bolts",
        "author": "[deleted]", "subreddit": "wheels", "created_utc": "1614592860"});
    let listing = json!({"kind": "Listing", "data": {"children": [{"kind": "t3", "data": post}]}});
    Folder::new()
        .with("new.json", listing.to_string())
        .with("RC_2021-03", format!("{comment}\n"))
        .read()
        .has("title", &["Nuts & bolts", ""])
        .has("text", &["", "> bolts"])
        .has("author", &["kit", ""])
        .has("source", &["wheels"; 2])
        .has_threads(1);
}

#[test]
fn outlook_s_table_is_read_in_another_language() {
    for header in [
        "Betreff,Text,Von: (Name),Von: (Adresse)",
        "Subject,Body,From: （Name）,From: （Address）",
        "Objet,Corps,De\u{A0}: (nom),De\u{A0}: (adresse)",
        "主题,正文,发件人：（姓名）,发件人：（地址）",
    ] {
        read("post.csv", format!("{header}\nKette,Ölen.,Kit Vale,kit@w.example\n"))
            .has("title", &["Kette"])
            .has("author", &["Kit Vale"]);
    }
}

#[test]
fn a_chain_of_replies_is_one_thread() {
    let answered = [None, Some(1), None, Some(2)];
    let message = |(id, parent): (usize, Option<usize>)| {
        json!({
            "id": id, "type": "message", "date": format!("2021-03-0{id}T10:00:00"), "from_id": "user1",
            "text": "Ready?", "reply_to_message_id": parent,
        })
    };
    let messages: Vec<Value> = (1..).zip(answered).map(message).collect();
    let chats = [7, 8].map(|id| json!({"id": id, "messages": messages}));
    read("result.json", json!({"chats": chats}).to_string()).has_threads(4);

    let tweet = |(id, parent): (usize, Option<usize>)| {
        json!({
            "id_str": id.to_string(), "created_at": format!("2021-03-0{id}"), "full_text": "Ready?",
            "in_reply_to_status_id_str": parent,
        })
    };
    let tweets: Vec<Value> = (1..).zip(answered).map(tweet).collect();
    read("tweets.json", json!(tweets).to_string()).has("thread", &["1", "1", "3", "1"]);
}

#[test]
fn slack_messages_without_text_give_their_blocks_attachments_and_snippets() {
    let message = |key: &str, item: Value| json!({"type": "message", "user": "U1", "ts": "1614592800.1", "text": "", key: [item]});
    let day = json!([
        message("blocks", json!({"text": {"text": "The build failed."}})),
        message("attachments", json!({"title": "Ford", "fields": [{"value": "Deep."}]})),
        message("files", json!({"name": "a.txt", "preview": "Oil it."})),
    ]);
    read("2021-03-01.json", day.to_string())
        .has("text", &["The build failed.", "Ford\n\nDeep.", "Oil it."]);
}

#[test]
fn twitter_s_api_gives_its_tweets_and_not_its_users_or_notices() {
    let tweet = json!({"id_str": "1", "created_at": "2021-03-01", "text": "RT @kit: Oil…",
        "retweeted_status": {"text": "Oil it."}});
    let users = vec![json!({"id": "9", "description": "I ride to the ford and back."}); 9];
    let reply = json!({"data": [tweet], "includes": {"users": users}});
    let stream = format!("{tweet}\n{}\n", json!({"delete": {"status": {"id": 2}}}));
    for content in [reply.to_string(), stream] {
        read("tweets", content).has("text", &["RT @kit: Oil…"]).has("fields/retweet", &["Oil it."]);
    }
}
