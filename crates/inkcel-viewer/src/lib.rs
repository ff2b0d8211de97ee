//! The live window of inkcel: a picture that is what `inkcel render` would write, and an inspector for every key of
//! the scene.
//!
//! A `document` holds the scene as a tree of values. The `inspector` edits it through the scene's `schema`, and the
//! `viewport` through gestures. Each frame, the `app` requests a picture of it from the `render_thread`, a thread that keeps
//! the models loaded.

mod app;
mod chooser;
mod document;
mod export;
mod in_force;
mod inspector;
mod key;
mod plain_painter;
mod render_thread;
mod schema;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod viewport;
mod watch;

use std::{path::Path, sync::Arc};

use eframe::{
    NativeOptions,
    egui::{Context, FullOutput, Ui, ViewportBuilder, Visuals},
    egui_wgpu::{WgpuSetup, WgpuSetupCreateNew},
};
use inkcel::{Backend, gpu::Gpu};

use crate::{
    app::Viewer,
    chooser::Chooser,
    document::{Opened, Worn},
    plain_painter::PlainPainter,
    viewport::GpuPresenter,
};

/// Why the viewer did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The machine has no screen.
    #[error("there is no display to open a window on: `inkcel render` writes the picture to a file")]
    NoDisplay,
    /// The input is not there, or is a material that cannot be read.
    #[error("{0}")]
    Input(String),
    /// The display or its graphics driver refused.
    #[error("no window could be opened ({0}): `inkcel render` writes the picture to a file")]
    Window(String),
}

/// Shows `input`, or else the demo, until the window is closed. Call it on the main thread.
///
/// The input is a model, a scene file, a look file or a Unity material, and `look` is laid over it as `--look` is.
/// [`Backend::Auto`] draws on the window's GPU, unless that is a software driver.
pub fn run(input: Option<&Path>, look: Option<&Path>, backend: Backend) -> Result<(), Error> {
    let look = look
        .map(Worn::read)
        .transpose()
        .map_err(|error| Error::Input(error.to_string()))?;
    if cfg!(all(unix, not(target_os = "macos"))) && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
        return Err(Error::NoDisplay);
    }
    let opened = input
        .map(Opened::read)
        .transpose()
        .map_err(|error| Error::Input(error.to_string()))?;
    let create = |context: &eframe::CreationContext| {
        let state = context.wgpu_render_state.as_ref();
        let presenter = state
            .map(|state| GpuPresenter::new(state, backend))
            .transpose()?
            .flatten();
        // A presenter's textures are known only to egui's own painter.
        let painter = state.filter(|_| presenter.is_none()).and_then(PlainPainter::new);
        let mut viewer = Viewer::new(&context.egui_ctx, presenter, Chooser::native());
        opened.into_iter().for_each(|opened| viewer.take(opened));
        look.into_iter().for_each(|look| viewer.lay_over(look));
        Ok(Box::new(Window { viewer, painter }) as _)
    };
    eframe::run_native("inkcel", options(), Box::new(create)).map_err(|error| match error {
        eframe::Error::WinitEventLoop(_) => Error::NoDisplay,
        other => Error::Window(other.to_string().replace('\n', " ")),
    })
}

fn options() -> NativeOptions {
    let viewport = ViewportBuilder::default()
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([880.0, 480.0]);
    // Dithering would put other values on screen than those in the picture.
    let mut options = NativeOptions {
        viewport,
        dithering: false,
        ..NativeOptions::default()
    };
    let device_descriptor = Arc::new(Gpu::descriptor);
    options.wgpu_options.wgpu_setup = WgpuSetup::CreateNew(WgpuSetupCreateNew {
        device_descriptor,
        ..WgpuSetupCreateNew::without_display_handle()
    });
    options
}

struct Window {
    viewer: Viewer,
    painter: Option<PlainPainter>,
}

impl eframe::App for Window {
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        self.viewer.attend();
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.viewer.show(ui);
    }

    fn output_hook(&mut self, window: &Context, output: &mut FullOutput) {
        self.painter
            .iter_mut()
            .for_each(|painter| painter.take_over(window, output));
    }

    /// The panels have no fill of their own: a software driver clears much faster than it paints.
    fn clear_color(&self, _: &Visuals) -> [f32; 4] {
        theme::PANEL.to_normalized_gamma_f32()
    }
}
