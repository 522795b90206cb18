//! Compression, archives, streams and the walk over folders.

use super::*;

fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

#[test]
fn compression_is_known_by_content_whatever_the_name() {
    let plain = mbox(ENVELOPE, &pair());
    let (first, second) = plain.split_at(70);
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    bzip2.write_all(plain.as_bytes()).unwrap();
    let zstd = zstd::encode_all(plain.as_bytes(), 1).unwrap();
    for bytes in [
        gzip(&plain),
        gzip(gzip(&plain)),
        [gzip(first), gzip(second)].concat(),
        bzip2.finish().unwrap(),
        zstd,
        plain.clone().into(),
    ] {
        read("2021-June.txt.gz", bytes).has("title", SUBJECTS);
    }
    read("note.xz", XZ).has("text", &["Mind the gate."]);
}

/// "Mind the gate.", from `xz --check=crc32`.
const XZ: &[u8] = b"\xFD7zXZ\0\0\x01i\x22\xDE6\x02\0\x21\x01\x16\0\0\0t\x2F\xE5\xA3\x01\0\x0D\
    Mind the gate.\0\0\0\x9EQ\xE2\x8F\0\x01\x22\x0E\
    \x0C\xDE\x8C`\x90B\x99\x0D\x01\0\0\0\0\x01YZ";

#[test]
fn archives_are_read_like_folders() {
    let [a, b] = pair();
    let spool = tar(&[
        ("rec/bicycles/1", a.as_bytes()),
        ("rec/bicycles/2", &gzip(&b)),
        ("rec/bicycles/._1", b"\0\x05"),
    ]);
    read("news.tgz", gzip(spool))
        .has("title", SUBJECTS)
        .has("source", &["rec.bicycles"; 2])
        .says("._1");
    let zipped = zip(&[("Export/Mail/Rides.mbox", &mbox(ENVELOPE, &pair()))]);
    read("export.zip", &zipped).has("title", SUBJECTS).has("source", &["Rides"; 2]);
    read("backup.tar", tar(&[("export.zip", &zipped)])).has("title", SUBJECTS);
}

#[test]
fn standard_input_is_read_like_a_file() {
    let plain = mbox(ENVELOPE, &pair());
    for bytes in [plain.clone().into(), gzip(&plain), zip(&[("rides", &plain)])] {
        Export::of(Folder::new().command(Path::new("-")).write_stdin(bytes)).has("title", SUBJECTS);
    }
}

#[test]
fn globs_choose_files_and_archive_members() {
    let folder = Folder::new()
        .with("a.txt", "A")
        .with("b.md", "B")
        .with("old/c.TXT", "C")
        .with("more.zip", zip(&[("d.txt", "D"), ("e.md", "E")]));
    folder.read_with(&["--glob", "*.txt"]).has("text", &["A", "C"]);
    folder.read_with(&["--glob", "!old", "--glob", "!*.md"]).has("text", &["A", "D"]);
    folder.read_with(&["--glob", "*.zip"]).has("text", &["D", "E"]);
    Export::of(folder.command(&folder.path().join("more.zip")).args(["--glob", "*.md"]))
        .has("text", &["E"]);
}

#[cfg(unix)]
#[test]
fn link_loops_and_pipes_in_a_folder_do_not_hang() {
    let folder = Folder::new().with("notes/a.txt", "Only once.").with(".git/config", "[core]");
    std::os::unix::fs::symlink(folder.path(), folder.path().join("notes/again")).unwrap();
    std::os::unix::fs::symlink("nowhere", folder.path().join("dangling")).unwrap();
    assert_cmd::Command::new("mkfifo").arg(folder.path().join("queue")).assert().success();
    folder.read().has("text", &["Only once."]).says("queue").says("dangling");
    Export::of(folder.command(Path::new("/dev/stdin")).write_stdin("Through a pipe."))
        .has("text", &["Through a pipe."]);
}

#[test]
fn zeros_after_or_between_gzip_members_are_padding() {
    let padded = [gzip("Oil "), vec![0; 500], gzip("it."), vec![0; 40_000]].concat();
    read("note.txt.gz", padded).has("text", &["Oil it."]);
}

#[test]
fn the_names_in_a_zip_file_are_read_in_the_code_page_that_wrote_them() {
    for (title, written) in [
        ("会議の議事録", encoded("会議の議事録", encoding_rs::SHIFT_JIS)),
        ("Протокол собрания", encoded("Протокол собрания", encoding_rs::IBM866)),
        ("Café Müller", b"Caf\x82 M\x81ller".to_vec()),
        ("Côte", "Côte".into()),
    ] {
        // The library would mark the name as UTF-8, so it is put in afterwards.
        let stand_in = "x".repeat(written.len());
        let mut bytes = zip(&[(&format!("{stand_in}.txt"), "Oil it.")]);
        let places: Vec<usize> = memchr::memmem::find_iter(&bytes, &stand_in).collect();
        for at in places {
            bytes[at..at + written.len()].copy_from_slice(&written);
        }
        read("a.zip", bytes).has("title", &[title]);
    }
}

#[test]
fn headers_may_end_with_carriage_returns_alone() {
    for text in [
        "Received: by relay\r\tat noon\rSubject: Ford\r\rDeep in spring.\r",
        "HTTP/1.0 200 OK\rContent-Type: text/html\r\r<title>Ford</title>\r<p>Deep in spring.\r",
        "Server: Shed\rContent-Type: text/html\r\r<title>Ford</title>\r<p>Deep in spring.\r",
    ] {
        read("saved", text).has("title", &["Ford"]).has("text", &["Deep in spring."]);
    }
}
