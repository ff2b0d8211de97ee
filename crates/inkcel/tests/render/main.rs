//! What the pictures must show. Each test is written once and runs on both back ends.

/// Declares tests that take the [`Renderer`](inkcel::Renderer) to draw with.
macro_rules! on_both {
    ($(fn $name:ident($renderer:ident) $body:block)*) => {
        $(fn $name($renderer: &inkcel::Renderer) $body)*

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
mod cases;
mod coverage;
#[cfg(feature = "gpu")]
mod device;
mod extremes;
mod hull;
mod light;
mod lines;
mod looks;
mod passes;
mod shadows;
mod shapes;
mod support;
mod surfaces;
