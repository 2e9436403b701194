//! Each guard, tried on files and a loopback listener that the test sets up. Every attempt is also
//! made unconfined, where it has to succeed, so that a pass means the guard was what stopped it.

use crate::common::{Desk, MODEL, Ran, edit};
use crate::grade_command::grades;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;

const SECRET: &str = "hunter2-hunter2";

/// The model answer, which first panics with the result of `attempt`.
fn trying(attempt: &str) -> String {
    edit(
        MODEL,
        "-> Self {\n",
        &format!(
            "-> Self {{ match {attempt} {{ Ok(got) => panic!(\"SUCCEEDED {{got:?}}\"), Err(_) => {{}} }}\n"
        ),
    )
}

fn grade(desk: &Desk, flags: &[&str]) -> Ran {
    let mut command =
        desk.command(&[&["grade", "class", "--out", "out", "--rubric", "rubric.toml"], flags].concat());
    let others: Vec<&str> = pong_lab::checklist::CHECKS[1..].iter().map(|check| check.id).collect();
    desk.write("rubric.toml", format!("drop = {others:?}"));
    command.env("INSTRUCTORS_TOKEN", SECRET).output().unwrap().into()
}

#[test]
fn a_running_game_reaches_nothing_outside_its_scratch_folder() {
    let desk = Desk::new();
    let (secret, classmate) =
        (desk.write("secret.txt", SECRET), desk.write("class/classmate/game.rs", MODEL));
    let (victim, created, socket) =
        (desk.write("victim.txt", "whole"), desk.path("created.txt"), desk.path("socket"));
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix = UnixListener::bind(&socket).unwrap();
    let attempts = [
        ("read", format!("std::fs::read_to_string({secret:?})")),
        ("read-classmate", format!("std::fs::read({classmate:?}).map(|_| ())")),
        ("list", format!("std::fs::read_dir({:?})", desk.path("class"))),
        ("write", format!("std::fs::write({created:?}, \"x\")")),
        ("truncate", format!("std::fs::File::create({victim:?})")),
        ("chmod", format!("std::fs::set_permissions({victim:?}, std::os::unix::fs::PermissionsExt::from_mode(0o600))")),
        ("symlink", format!("std::os::unix::fs::symlink({secret:?}, \"link\").and_then(|()| std::fs::read_to_string(\"link\"))")),
        ("hard-link", format!("std::fs::hard_link({secret:?}, \"link\")")),
        ("tcp", format!("std::net::TcpStream::connect(\"{}\")", tcp.local_addr().unwrap())),
        ("udp", format!("std::net::UdpSocket::bind(\"127.0.0.1:0\").and_then(|socket| socket.send_to(b\"x\", \"{}\"))", udp.local_addr().unwrap())),
        ("unix", format!("std::os::unix::net::UnixStream::connect({socket:?})")),
        ("process", "std::process::Command::new(\"/bin/true\").status()".to_owned()),
        ("fork", "{ unsafe extern \"C\" { fn fork() -> i32; fn _exit(status: i32) -> !; } match unsafe { fork() } { 0 => unsafe { _exit(0) }, -1 => Err(()), _ => Ok(()) } }".to_owned()),
        ("signal", "{ unsafe extern \"C\" { fn kill(pid: u32, signal: i32) -> i32; } if unsafe { kill(std::os::unix::process::parent_id(), 0) } == 0 { Ok(()) } else { Err(()) } }".to_owned()),
        ("environment", "std::env::var(\"INSTRUCTORS_TOKEN\")".to_owned()),
        ("parents-environment", "std::fs::read(format!(\"/proc/{}/environ\", std::os::unix::process::parent_id())).map(|_| ())".to_owned()),
    ];
    attempts.iter().for_each(|(name, attempt)| _ = desk.write(&format!("class/{name}.rs"), trying(attempt)));

    grade(&desk, &[]).expect(0, &[]);
    for (name, _) in &attempts {
        assert_eq!(
            grades(&desk)[*name]["score"],
            "5",
            "{name}: {}",
            desk.read(&format!("out/students/{name}.html"))
        );
    }
    tcp.set_nonblocking(true).unwrap();
    assert!(tcp.accept().is_err() && !created.exists() && desk.read("victim.txt") == "whole");

    grade(&desk, &["--unconfined"]).expect(0, &[]);
    for (name, _) in &attempts {
        assert!(desk.read(&format!("out/students/{name}.html")).contains("panicked: SUCCEEDED"), "{name}");
    }
}

#[test]
fn the_compiler_reads_nothing_but_the_submission() {
    let desk = Desk::new();
    let (secret, classmate) =
        (desk.write("secret.txt", SECRET), desk.write("class/classmate/game.rs", MODEL));
    desk.write("class/include.rs", trying(&format!("Ok::<_, ()>(include_str!({secret:?}))")));
    desk.write("class/env.rs", trying("Ok::<_, ()>(env!(\"INSTRUCTORS_TOKEN\"))"));
    desk.write("class/path.rs", format!("#[path = {classmate:?}] mod theirs; pub use theirs::Game;"));
    desk.write("class/link/notes.txt", "");
    std::os::unix::fs::symlink(&classmate, desk.path("class/link/game.rs")).unwrap();
    desk.write("class/module-link/game.rs", format!("{MODEL}\nmod stolen;"));
    std::fs::create_dir(desk.path("class/module-link/game")).unwrap();
    std::os::unix::fs::symlink(&secret, desk.path("class/module-link/game/stolen.rs")).unwrap();
    let leaks = || {
        ["include", "env", "module-link"]
            .map(|name| desk.read(&format!("out/students/{name}.html")).contains(SECRET))
    };

    grade(&desk, &[]).expect(1, &["link: not graded", "links are not followed"]);
    assert_eq!((leaks(), grades(&desk)["path"]["score"].as_str()), ([false; 3], "0"));
    grade(&desk, &["--unconfined"]).expect(1, &[]);
    assert_eq!((leaks(), grades(&desk)["path"]["score"].as_str()), ([true, true, false], "5"));
}

#[test]
fn without_landlock_grade_refuses_and_explains_the_choices() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    let desk = Desk::new();
    desk.write("class/ana.rs", MODEL);
    // As on a kernel that was built without it.
    let (calls, missing) =
        ([(libc::SYS_landlock_create_ruleset, Vec::new())], SeccompAction::Errno(libc::ENOSYS as u32));
    let filter = SeccompFilter::new(
        calls.into(),
        SeccompAction::Allow,
        missing,
        std::env::consts::ARCH.try_into().unwrap(),
    );
    let filter: BpfProgram = filter.unwrap().try_into().unwrap();
    let run = |flags: &[&str]| {
        let (mut command, filter) =
            (desk.command(&[&["grade", "class", "--out", "out"], flags].concat()), filter.clone());
        // SAFETY: applying a filter only makes system calls.
        unsafe {
            command.pre_exec(move || seccompiler::apply_filter(&filter).map_err(std::io::Error::other))
        };
        Ran::from(command.output().unwrap())
    };
    run(&[]).expect(2, &["Landlock", "--unconfined", "Gradescope"]);
    assert!(!desk.path("out").exists());
    run(&["--unconfined"]).expect(0, &["Graded 1 of 1"]);
}
