use crate::result::FileResult;

/// Hears about a run as it goes. `index` is a file's place in discovery order.
pub trait Reporter {
    fn file_started(&mut self, index: usize, path: &str);
    fn file_finished(&mut self, index: usize, result: FileResult);
    /// A line of untrusted output that belongs to no file, such as a `globalSetup`'s.
    fn printed(&mut self, line: &str);
}
