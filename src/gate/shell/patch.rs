//! The files that an `apply_patch` envelope touches.

const HEADERS: [&str; 4] = ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

/// Every Add, Update, Delete and Move path, in order.
///
/// Hosts accept padding around a header, so a padded one counts here too.
pub fn patch_paths(patch: &str) -> Vec<String> {
    patch
        .lines()
        .filter_map(|line| HEADERS.iter().find_map(|header| line.trim().strip_prefix(header)))
        .map(str::trim)
        .filter(|path| !path.is_empty())
        .map(String::from)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_header_names_a_path_and_added_text_does_not() {
        let patch = "*** Begin Patch\r\n*** Add File: a b.txt\r\n+*** Delete File: prose\n\
            *** Update File: c\n*** Move to: d\n@@\n-x\n+y\n  *** Delete File: e \n*** End Patch";
        assert_eq!(patch_paths(patch), ["a b.txt", "c", "d", "e"]);
    }
}
