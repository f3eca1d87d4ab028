//! Competitive Companion, over real loopback sockets on ports that `judge` picks.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

use crate::support::programs::SUM;
use crate::support::running::Running;
use crate::support::{Folder, text};

struct Extension {
    judge: Running,
    port: u16,
}

fn task(name: &str) -> Value {
    json!({
        "name": name, "group": "Codeforces - Round 1", "url": format!("https://judge.example/{}", name.len()),
        "interactive": false, "memoryLimit": 99, "timeLimit": 1500, "tests": [{"input": "1 2\n", "output": "3\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "b", "size": 1}
    })
}

fn post(headers: &str, body: &Value) -> String {
    let body = body.to_string();
    format!(
        "POST / HTTP/1.1\r\nHost: localhost\r\n{headers}Content-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

impl Extension {
    fn start(folder: &Folder, command: &str) -> Self {
        let mut judge = folder.start(&format!("{command} --port 0"));
        let port = judge.until("listening")["port"].as_u64().unwrap() as u16;
        Self { judge, port }
    }

    /// Sends in many packets, and returns the reply's status.
    fn request(&self, host: &str, request: &str) -> String {
        let mut stream = TcpStream::connect((host, self.port)).unwrap();
        stream.set_nodelay(true).unwrap();
        request
            .as_bytes()
            .chunks(50)
            .for_each(|packet| stream.write_all(packet).unwrap());
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        reply[9..12].to_owned()
    }

    /// Returns the id of the problem.
    fn send(&mut self, task: &Value) -> String {
        assert_eq!(
            self.request("127.0.0.1", &post("Origin: moz-extension://abc\r\n", task)),
            "200"
        );
        text(&self.judge.until("problem"), "problem")
    }
}

#[test]
fn one_click_gives_a_problem_ready_to_judge() {
    let folder = Folder::new();
    let mut extension = Extension::start(folder.write("templates/solution.rs", SUM), "listen");
    let mut large = task("A. \"Sum\"");
    large["tests"]
        .as_array_mut()
        .unwrap()
        .push(json!({"input": "1 ".repeat(100_000), "output": "100000"}));
    assert_eq!(extension.send(&large), "a-sum");
    folder.json("test").cases_are("sample-1:AC sample-2:AC");
    folder
        .judge("show")
        .says("A. \"Sum\" time limit 1.5 s, memory limit 99 MiB https://judge.example/8");
}

#[test]
fn the_java_class_that_the_site_wants_is_stored_for_the_bundle() {
    needs!("javac", "-version");
    let folder = Folder::new();
    let mut extension = Extension::start(&folder, "listen");
    let mut sum = task("A");
    sum["languages"] = json!({"java": {"mainClass": "Solution", "taskClass": "A"}});
    extension.send(&sum);
    folder.write(
        "problems/a/A.java",
        "public class A { public static void main(String[] a) { System.out.println(3); } }",
    );
    folder.judge("bundle a").exits(0).says_all(&[
        "public class Solution",
        "A.main(args);",
        "!Main",
    ]);
}

#[test]
fn watch_judges_what_it_receives() {
    let folder = Folder::new();
    let mut extension = Extension::start(&folder, "watch --listen");
    extension.send(&task("A"));
    extension.judge.settles_on("a:NA");
    folder.write("problems/a/solution.rs", SUM);
    extension.judge.settles_on("a:AC");
}

#[test]
fn a_problem_is_received_into_a_short_folder_and_known_by_its_url() {
    let folder = Folder::new();
    folder
        .write("judge.toml", "receive_into = '{site}/{contest}/{index}'")
        .write(
            "templates/solution.rs",
            "// {{title}} {{url}}\nfn main() {}\n",
        );
    let mut extension = Extension::start(&folder, "listen");
    let mut sum = task("A. Sum");
    sum["url"] = json!("https://codeforces.com/contest/2099/problem/A");
    assert_eq!(extension.send(&sum), "cf/2099/a");
    assert!(
        folder
            .read("problems/cf/2099/a/solution.rs")
            .starts_with("// A. Sum https://codeforces.com/contest/2099/problem/A\n")
    );
    folder.json("test 2099A").is("NA");
    folder
        .write("problems/cf/2099/a/solution.rs", SUM)
        .json("test 2099A")
        .is("AC");
    folder.rename("problems/cf/2099/a", "problems/moved");
    assert_eq!(extension.send(&sum), "moved");
}

#[test]
fn a_contest_arrives_as_a_set_with_safe_and_distinct_folders() {
    let folder = Folder::new();
    let mut extension = Extension::start(&folder, "listen");
    let titles = ["../../x", "a/b?", "a/b?", "..", "迷宫", &"long".repeat(99)];
    let send = |(number, title): (usize, &str)| {
        let mut task = task(title);
        (task["batch"]["size"], task["url"]) =
            (json!(6), json!(format!("https://judge.example/{number}")));
        task["output"] = json!({"type": "file", "fileName": "../../out.txt"});
        extension
            .send(&task)
            .strip_prefix("codeforces-round-1/")
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        titles.into_iter().enumerate().map(send).collect::<Vec<_>>(),
        ["x", "a-b", "a-b-2", "problem", "迷宫", &"long".repeat(20)]
    );
    assert_eq!(folder.json("list").exits(0).events("problem").len(), 6);
}

#[test]
fn receiving_again_touches_nothing_of_the_users() {
    let folder = Folder::new();
    let mut extension = Extension::start(&folder, "listen");
    let mut task = task("A");
    extension.send(&task);
    let before = folder
        .write("problems/a/solution.rs", "mine")
        .case("a", "sample-2", "mine", "mine")
        .contents();
    assert_eq!(extension.send(&task), "a");
    assert_eq!(folder.contents(), before);
    task["tests"]
        .as_array_mut()
        .unwrap()
        .push(json!({"input": "7\n", "output": "7\n"}));
    extension.send(&task);
    assert_eq!(
        [
            folder.read("problems/a/tests/sample-2.in"),
            folder.read("problems/a/tests/sample-3.in")
        ],
        ["mine", "7\n"]
    );
}

#[test]
fn nothing_else_creates_anything_or_blocks_the_next() {
    let folder = Folder::new();
    let mut extension = Extension::start(&folder, "listen");
    let before = folder.contents();
    let mut stalled = TcpStream::connect(("127.0.0.1", extension.port)).unwrap();
    stalled
        .write_all(b"POST / HTTP/1.1\r\nContent-Length: 99\r\n\r\n{")
        .unwrap();
    for (request, status) in [
        (
            "OPTIONS / HTTP/1.1\r\nOrigin: chrome-extension://abc\r\n\r\n".to_owned(),
            "200",
        ),
        ("GET / HTTP/1.1\r\n\r\n".to_owned(), "405"),
        (post("Origin: https://page.example\r\n", &task("A")), "403"),
        (post("origin: null\r\n", &task("A")), "403"),
        (post("", &json!({"name": "A"})), "400"),
        (
            "POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n".to_owned(),
            "413",
        ),
        ("\x16\x03 nonsense\r\n".to_owned(), "400"),
    ] {
        assert_eq!(
            extension.request("127.0.0.1", &request),
            status,
            "{request}"
        );
    }
    assert_eq!(folder.contents(), before);
    let body = task("A").to_string();
    let chunked = format!(
        "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{{\r\n{:x}\r\n{}\r\n0\r\n\r\n",
        body.len() - 1,
        &body[1..]
    );
    assert_eq!(extension.request("127.0.0.1", &chunked), "200");
    assert_eq!(extension.judge.until("problem")["problem"], "a");
}

#[test]
fn both_loopback_addresses_work() {
    if TcpListener::bind("[::1]:0").is_err() {
        return writeln!(
            std::io::stderr(),
            "skipped both_loopback_addresses_work: it needs IPv6"
        )
        .unwrap();
    }
    let folder = Folder::new();
    let mut extension = Extension::start(&folder, "listen");
    assert_eq!(extension.request("::1", &post("", &task("A"))), "200");
    assert_eq!(extension.judge.until("problem")["problem"], "a");
}

#[test]
fn a_port_that_is_taken_is_a_clear_error() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    Folder::new()
        .judge(&format!("listen --port {port}"))
        .exits(2)
        .says(&format!("port {port}"))
        .says("--port");
}

#[test]
fn a_second_listener_takes_the_next_known_port() {
    // A network of its own, so that the known ports of this machine are left alone.
    needs!("unshare", "-Urn", "true");
    let folder = Folder::new();
    let script = r#"trap 'kill $(jobs -p)' EXIT
        for turn in 1 2; do mkfifo $turn; "$0" listen --json > $turn & head -n 1 $turn; done"#;
    let mut command = folder.launch(&["unshare", "-Urn", "bash", "-ec", script]);
    let ports: Vec<Value> = crate::support::Outcome::of(&mut command)
        .events("listening")
        .iter()
        .map(|event| event["port"].clone())
        .collect();
    assert_eq!(ports, [1327, 4244]);
}

#[test]
fn the_sample_of_an_interactive_problem_is_called_a_transcript() {
    let folder = Folder::new();
    let mut extension = Extension::start(&folder, "listen");
    let mut guess = task("Guess");
    guess["interactive"] = true.into();
    extension.send(&guess);
    assert!(text(extension.judge.seen.last().unwrap(), "message").contains("transcript"));
    folder.write("problems/guess/solution.rs", SUM);
    folder
        .judge("test")
        .says_all(&["no interactor", "transcript"]);
    folder.write("problems/guess/interactor.rs", "fn main() {}");
    folder
        .judge("test")
        .says("an interactor gets it as its input; delete sample-1");
    folder.remove("problems/guess/tests");
    folder.judge("test").exits(0).never_says("transcript");
}

#[test]
fn a_site_has_a_language_and_an_untouched_problem_can_change_it() {
    let folder = Folder::new();
    let site = "[sites.mine]\nhosts = ['judge.example']\nlanguage = 'python'";
    folder
        .write("judge.toml", site)
        .write("templates/solution.cpp", "// mine\n");
    Extension::start(&folder, "listen").send(&task("Sum"));
    assert!(folder.path("problems/sum/solution.py").exists());

    folder.judge("new sum --language cpp").exits(0);
    assert_eq!(folder.read("problems/sum/solution.cpp"), "// mine\n");
    assert!(!folder.path("problems/sum/solution.py").exists());
    folder.write("problems/sum/solution.cpp", "int main() {}\n");
    let before = folder.contents();
    folder
        .judge("new sum --language rust")
        .exits(2)
        .says("`judge practice sum --language rust`");
    assert_eq!(folder.contents(), before);

    folder.write("judge.toml", site.replace("python", "cobol"));
    folder
        .judge("list")
        .exits(2)
        .says("unknown language `cobol`");
}
