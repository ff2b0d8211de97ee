//! Finds the names of files in a model that cannot be read, so that no output takes their place.

use crate::context::Context;

const EXTENSIONS: [&[u8]; 16] = [
    b"mtl", b"bin", b"png", b"jpg", b"jpeg", b"webp", b"tga", b"bmp", b"gif", b"tif", b"tiff", b"exr", b"dds", b"psd",
    b"ktx2", b"hdr",
];
/// Longer than any path that a file names.
const LONGEST_NAME: usize = 1024;

/// Tells `context` of each file that `bytes` seem to name, and of each that its material libraries do.
pub fn mention_files(bytes: &[u8], context: &mut Context) {
    let own_library = format!("{}.mtl", context.stem());
    let mut libraries: Vec<_> = context.find(own_library, None).into_iter().collect();
    for name in names_in(bytes) {
        context.mention(&name, None);
        if name.to_ascii_lowercase().ends_with(b".mtl") {
            libraries.extend(context.find(&name, None));
        }
    }
    libraries.sort();
    libraries.dedup();
    for library in libraries {
        for name in names_in(&context.read(&library).unwrap_or_default()) {
            context.mention(name, library.parent());
        }
    }
    if let Some(name) = crate::obj::companion_name(context) {
        context.mention(name, None);
    }
}

/// The names in `bytes`, read as they are and as the UTF-16 of PMX at either alignment.
fn names_in(bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut names = names_in_text(bytes);
    for wide in [bytes, bytes.get(1..).unwrap_or_default()]
        .into_iter()
        .filter(|_| bytes.contains(&0))
    {
        names.extend(names_in_text(
            encoding_rs::UTF_16LE.decode_without_bom_handling(wide).0.as_bytes(),
        ));
    }
    names
}

/// A name may hold spaces, so each word before its extension may be its first.
fn names_in_text(text: &[u8]) -> Vec<Vec<u8>> {
    let mut names = Vec::new();
    for dot in memchr::memchr_iter(b'.', text) {
        let after = &text[dot + 1..];
        let ends_name = |known: &&[u8]| {
            after
                .get(..known.len())
                .is_some_and(|own| own.eq_ignore_ascii_case(known))
        };
        let Some(extension) = EXTENSIONS.into_iter().rfind(ends_name) else {
            continue;
        };
        let before = &text[dot.saturating_sub(LONGEST_NAME)..dot + 1 + extension.len()];
        let run = before
            .rsplit(|&byte| byte.is_ascii_control() || byte == b'"')
            .next()
            .unwrap_or_default();
        let starts = std::iter::once(0).chain(memchr::memchr_iter(b' ', run));
        names.extend(starts.map(|start| run[start..].to_vec()));
        if run.contains(&b'%') {
            names.push(percent_encoding::percent_decode(run).collect());
        }
    }
    names
}
