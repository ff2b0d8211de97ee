//! What the pictures must show. Each test is written once and runs on both back ends.

/// Makes two tests of each function that takes the [`Renderer`](inkcel::Renderer) to draw with.
macro_rules! on_both {
    ($($name:ident),* $(,)?) => {
        mod cpu {
            $(#[test]
            fn $name() {
                super::$name(&crate::support::CPU);
            })*
        }

        #[cfg(feature = "gpu")]
        mod gpu {
            $(#[test]
            #[ignore = "needs a GPU or a software Vulkan driver"]
            fn $name() {
                super::$name(&crate::support::GPU);
            })*
        }
    };
}

mod accents;
mod ambient;
mod assets;
mod cases;
mod coplanar;
mod coverage;
mod cutouts;
#[cfg(feature = "gpu")]
mod device;
mod extremes;
mod framing;
mod hull;
mod light;
mod lines;
mod looks;
mod passes;
mod pictures;
mod shadows;
mod shapes;
mod support;
mod surfaces;
