//! Destinations, the input guard, patterns and formats.

use std::{ffi::OsStr, fs, path::Path};

use inkcel_export::{Destination, ExportError, Fields, Format, InputGuard, Pattern};

fn filled(pattern: &str, model: &str) -> Destination {
    Pattern::new(pattern).fill(Fields {
        frame: 12,
        model: OsStr::new(model),
        pass: "depth",
    })
}

fn file(path: impl AsRef<Path>) -> Destination {
    Destination::File(path.as_ref().into())
}

#[test]
fn blanks_are_filled() {
    assert_eq!(
        filled("out/{model}/{pass}-####.png", "knight"),
        file("out/knight/depth-0012.png")
    );
    assert_eq!(filled("#_###.png", ""), file("12_012.png"));
    assert_eq!(filled("../é{other}.png", ""), file("../é{other}.png"));
    assert_eq!(filled("-", "knight"), Destination::Stdout);
    let pattern = Pattern::new("{model}/##.png");
    assert_eq!(
        [pattern.has_frame(), pattern.has_model(), pattern.has_pass()],
        [true, true, false]
    );
}

#[test]
fn substituted_text_cannot_steer_the_path() {
    assert_eq!(filled("{model}.png", "a####{pass}"), file("a####{pass}.png"));
    assert_eq!(filled("{model}.png", "/a/../b"), file("_a_.._b.png"));
    assert_eq!(filled("out/{model}/a.png", ".."), file("out/__/a.png"));
    assert_eq!(filled("out/.{model}/a.png", "."), file("out/__/a.png"));
    assert_eq!(filled("{model}/a.png", ""), file("_/a.png"));
    assert_eq!(filled("{model}", "-"), file("-"));
}

#[test]
fn the_extension_picks_the_format() {
    assert_eq!(Format::of("a.b/Shot.JpEg").unwrap(), Format::Jpeg);
    assert_eq!(Destination::Stdout.format().unwrap(), Format::Png);
    for path in ["shot.bmp", "shot"] {
        let message = file(path).format().unwrap_err().to_string();
        assert!(message.contains(path) && message.contains(".png, "), "{message}");
    }
}

#[test]
fn folders_are_made_and_files_replaced_without_litter() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a/b/out.png");
    file(&path).write(b"first version").unwrap();
    file(&path).write(b"second").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"second");
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_folder_or_a_read_only_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let locked = folder.path().join("locked.png");
    fs::write(&locked, "kept").unwrap();
    let mut permissions = locked.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    for path in [
        folder.path(),
        &folder.path().join("new.png/"),
        &locked,
        &locked.join("a.png"),
    ] {
        assert!(
            matches!(file(path).write(b"x"), Err(ExportError::Write { .. })),
            "{path:?}"
        );
    }
    assert_eq!(fs::read(locked).unwrap(), b"kept");
}

#[cfg(unix)]
mod unix {
    use std::{
        os::unix::fs::{FileTypeExt, PermissionsExt, symlink},
        process::Command,
        thread,
    };

    use super::*;

    #[test]
    fn the_guard_knows_an_input_by_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::write(at("skin.png"), "input").unwrap();
        fs::write(at("copy.png"), "input").unwrap();
        fs::hard_link(at("skin.png"), at("hard.png")).unwrap();
        symlink("skin.png", at("soft.png")).unwrap();
        symlink(".", at("here")).unwrap();
        let guard = InputGuard::from_iter([at("skin.png")]);
        for name in [
            "skin.png",
            "./skin.png",
            "hard.png",
            "soft.png",
            "here/skin.png",
            "missing/../skin.png",
        ] {
            assert!(
                matches!(guard.check(&file(at(name))), Err(ExportError::OverwritesInput { .. })),
                "{name}"
            );
        }
        assert!(guard.check(&file(at("copy.png"))).is_ok() && guard.check(&file(at("new.png"))).is_ok());
    }

    #[test]
    fn permissions_are_ordinary_or_those_of_the_replaced_file() {
        let folder = tempfile::tempdir().unwrap();
        let [plain, out] = ["plain", "out"].map(|name| folder.path().join(name));
        let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        fs::write(&plain, "").unwrap();
        file(&out).write(b"").unwrap();
        assert_eq!(mode(&out), mode(&plain));
        fs::set_permissions(&out, fs::Permissions::from_mode(0o640)).unwrap();
        file(&out).write(b"").unwrap();
        assert_eq!(mode(&out), 0o640);
    }

    #[test]
    fn links_are_followed_but_not_in_circles() {
        let folder = tempfile::tempdir().unwrap();
        let [link, circle] = ["link", "circle"].map(|name| folder.path().join(name));
        symlink("real/out", &link).unwrap();
        symlink("circle", &circle).unwrap();
        file(&link).write(b"through").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(folder.path().join("real/out")).unwrap(), b"through");
        assert!(file(circle).write(b"").unwrap_err().to_string().contains("loop"));
    }

    #[test]
    fn a_fifo_is_written_to() {
        let folder = tempfile::tempdir().unwrap();
        let fifo = folder.path().join("pipe");
        assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
        assert_eq!(file(&fifo).format().unwrap(), Format::Png);
        thread::scope(|scope| {
            scope.spawn(|| file(&fifo).write(b"piped").unwrap());
            assert_eq!(fs::read(&fifo).unwrap(), b"piped");
        });
        assert!(fifo.metadata().unwrap().file_type().is_fifo());
    }
}
