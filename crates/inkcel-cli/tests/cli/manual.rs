//! The manual is true: its commands run, and it names every flag.

use std::fs;

use crate::folder::*;

#[test]
fn the_reference_and_the_man_pages_name_every_flag() {
    let folder = Folder::new();
    let reference = fs::read_to_string(in_project("docs/command-line.md")).unwrap();
    folder.run("man -o man");
    let completions = folder.run("completions bash");
    for subcommand in ["render", "sprites", "export", "info", "looks"] {
        let help = folder.run(&format!("{subcommand} --help"));
        let page = folder.read(&format!("man/inkcel-{subcommand}.1"));
        let page = String::from_utf8(page).unwrap().replace("\\-", "-");
        let words = help
            .text()
            .split(|letter: char| !letter.is_ascii_lowercase() && letter != '-');
        for flag in words.filter(|word| word.starts_with("--")) {
            assert!(
                [&reference, &page, completions.text()]
                    .iter()
                    .all(|text| text.contains(flag)),
                "{flag}"
            );
        }
        assert!(help.text().contains("Examples:"));
    }
}

#[test]
fn the_schema_describes_the_scene_tables() {
    let folder = Folder::new();
    folder.write("schema.json", folder.run("schema").out);
    let schema = folder.json("schema.json");
    assert!(
        ["model", "image", "camera", "light", "look"]
            .iter()
            .all(|table| schema["properties"][table].is_object())
    );
    assert_eq!(schema["$defs"]["Camera"]["properties"]["fov"]["default"], 30.0);
}

#[cfg(unix)]
mod commands {
    use super::*;

    /// The files that the manual speaks of.
    fn furnished() -> Folder {
        let folder = Folder::new();
        let models = "knight.glb castle.glb avatar.vrm dance.vrma models/a.glb items/sword.glb uploads/ann.vrm";
        models.split(' ').for_each(|name| folder.write(name, FIGURE));
        folder.write("Toon.mat", include_str!("../fixtures/Toon.mat"));
        folder
    }

    /// Each command must succeed without a warning, and print or write something.
    fn run_each(folder: &Folder, commands: &str) -> usize {
        let commands = commands.replace("\\\n", "");
        let run = |command: &str| {
            let before = folder.contents("");
            let ended = folder.shell(command);
            assert!(
                ended.status == Some(0) && !ended.messages.contains("warning"),
                "{command}: {}",
                ended.messages
            );
            assert!(
                !ended.out.is_empty() || folder.contents("") != before,
                "{command} does nothing"
            );
        };
        commands.lines().map(run).count()
    }

    /// Runs the `sh` blocks of `page`. A `toml` block is saved under the name in its first line.
    fn follow(page: &str) {
        let folder = furnished();
        let text = fs::read_to_string(in_project(page)).unwrap();
        let mut commands = 0;
        for block in text.split("```").skip(1).step_by(2) {
            match block.split_once('\n').unwrap() {
                ("sh", script) => commands += run_each(&folder, script),
                ("toml", file) => folder.write(file.lines().next().unwrap().trim_start_matches("# "), file),
                _ => {}
            }
        }
        assert!(commands > 0, "{page} has no commands");
    }

    #[test]
    fn of_the_help() {
        for subcommand in ["", "render", "sprites", "info", "looks", "completions", "man"] {
            let folder = furnished();
            let help = folder.run(&format!("{subcommand} --help"));
            let examples = help.text().lines().filter(|line| line.starts_with("  inkcel "));
            assert!(
                run_each(&folder, &examples.collect::<Vec<_>>().join("\n")) > 0,
                "{subcommand}"
            );
        }
    }

    #[test]
    fn of_the_readme() {
        follow("README.md");
    }

    #[test]
    fn of_the_reference() {
        follow("docs/command-line.md");
    }

    #[test]
    fn for_engines() {
        follow("docs/engines.md");
    }

    #[test]
    fn for_a_game_artist() {
        follow("docs/recipes/game-artist.md");
    }

    #[test]
    fn for_a_comic_artist() {
        follow("docs/recipes/comic-artist.md");
    }

    #[test]
    fn for_an_avatar_service() {
        follow("docs/recipes/avatar-service.md");
    }

    #[test]
    fn for_a_technical_artist() {
        follow("docs/recipes/technical-artist.md");
    }

    #[test]
    #[ignore = "needs ffmpeg"]
    fn for_a_render_farm() {
        follow("docs/recipes/render-farm.md");
    }
}
