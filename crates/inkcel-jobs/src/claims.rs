//! Keeps two inputs from writing one file.

use std::{
    collections::{HashMap, hash_map::Entry},
    ffi::OsString,
};

use inkcel_export::Destination;
use inkcel_render::{Error, Result};

use crate::Input;

/// Which input each output belongs to.
#[derive(Default)]
pub struct OutputClaims {
    owners: HashMap<Option<OsString>, usize>,
}

impl OutputClaims {
    /// Gives `destination` to `inputs[claimant]`, unless another has it.
    pub fn claim(&mut self, destination: &Destination, inputs: &[Input], claimant: usize) -> Result<()> {
        match self.owners.entry(key(destination)) {
            Entry::Occupied(owner) if *owner.get() != claimant => {
                let [first, second] = [*owner.get(), claimant].map(|index| &inputs[index]);
                let fix = if first.name() == second.name() {
                    "Rename one, or draw them in separate runs"
                } else {
                    "Tell them apart with {model} in the output, as in out/{model}.png"
                };
                let first = first.label().display();
                let second = second.label().display();
                Err(Error::Usage(format!(
                    "{first} and {second} would both write {destination}. {fix}"
                )))
            }
            free => {
                free.or_insert(claimant);
                Ok(())
            }
        }
    }
}

/// Windows and macOS take names that differ only in letter case for one.
fn key(destination: &Destination) -> Option<OsString> {
    let path = destination.resolved()?;
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    Some(if ignores_case {
        path.to_string_lossy().to_lowercase().into()
    } else {
        path.into()
    })
}
