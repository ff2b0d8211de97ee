//! The built `inkcel` program, in a real window on a virtual X display.

#![cfg(target_os = "linux")]

use std::{
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use inkcel::Picture;

use super::{eventually, project, read_picture, render_command};

/// A process that ends with the test, however that ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The program lies one folder above the tests.
fn inkcel() -> PathBuf {
    let program = std::env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .join("inkcel");
    assert!(program.exists(), "build inkcel-cli in this profile first");
    program
}

struct Display {
    name: String,
    _server: Running,
}

impl Display {
    fn start() -> Self {
        let arguments = [
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1440x900x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ];
        let mut server = Running(
            Command::new("Xvfb")
                .args(arguments)
                .stdout(Stdio::piped())
                .spawn()
                .expect("Xvfb"),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self {
            name: format!(":{number}"),
            _server: server,
        }
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env("DISPLAY", &self.name).env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    fn xdotool(&self, words: &str) -> bool {
        self.command("xdotool")
            .args(words.split(' '))
            .output()
            .expect("xdotool")
            .status
            .success()
    }

    /// Whether `picture` is on the screen, pixel for pixel. Its first row, which is plain background, tells where.
    fn shows(&self, picture: &Picture, folder: &Path) -> bool {
        let file = folder.join("screen.png");
        let mut import = self.command("import");
        assert!(
            import
                .args(["-silent", "-window", "root"])
                .arg(&file)
                .status()
                .expect("ImageMagick")
                .success()
        );
        let screen = read_picture(&file);
        let width = picture.width as usize;
        screen
            .pixels
            .windows(width)
            .position(|run| *run == picture.pixels[..width])
            .is_some_and(|corner| {
                let rows = screen.pixels[corner..]
                    .chunks(screen.width as usize)
                    .take(picture.height as usize);
                rows.map(|row| &row[..width]).eq(picture.pixels.chunks(width))
            })
    }
}

/// Drags the camera, saves, and finds on the screen what `render` makes of the saved scene.
fn drag_save_and_compare(backend: &str) {
    let folder = project("[image]\nsize = [640, 480]\n");
    let scene = folder.path().join("scene.toml");
    let display = Display::start();
    let render = || {
        render_command(
            &["render", scene.to_str().unwrap(), "--backend", backend],
            &folder.path().join("wanted.png"),
        )
    };
    let is_on_screen = |picture: &Picture| display.shows(picture, folder.path());
    let mut viewer = Running(
        display
            .command(inkcel())
            .args(["view", "--backend", backend])
            .arg(&scene)
            .spawn()
            .unwrap(),
    );
    let first = render();
    eventually("the window showed the scene", || {
        assert_eq!(viewer.0.try_wait().unwrap(), None, "the viewer has ended");
        is_on_screen(&first)
    });

    assert!(display.xdotool("search --name scene.toml windowfocus --sync mousemove 600 450 sleep 0.2 mousedown 1"));
    eventually("the drag turned the camera", || {
        display.xdotool("mousemove_relative 9 2");
        display.xdotool("search --name scene.toml.[*]")
    });
    display.xdotool("mouseup 1 key ctrl+s");
    eventually("the scene was saved", || {
        std::fs::read_to_string(&scene).unwrap().contains("yaw")
    });
    let turned = render();
    assert!(turned != first);
    eventually("the window showed the saved scene", || is_on_screen(&turned));

    display.xdotool("key ctrl+q");
    eventually("the window closed", || viewer.0.try_wait().unwrap().is_some());
    assert!(viewer.0.wait().unwrap().success());
}

#[test]
#[ignore = "needs the built program, Xvfb, xdotool, ImageMagick and a Vulkan or OpenGL driver"]
fn the_window_shows_what_the_cpu_renders() {
    drag_save_and_compare("cpu");
}

#[test]
#[ignore = "needs the built program, Xvfb, xdotool, ImageMagick and a Vulkan driver"]
fn the_window_shows_what_the_gpu_renders() {
    drag_save_and_compare("gpu");
}

#[test]
#[ignore = "needs the built program"]
fn with_no_display_one_line_points_to_render() {
    let output = Command::new(inkcel())
        .arg("view")
        .env_remove("DISPLAY")
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && message.lines().count() == 1 && message.contains("`inkcel render`"));
}
