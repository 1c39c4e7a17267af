//! What QATS's build did to turn `X.scr` into `X.Scr` and `X.dat` into `X.Dat`.

/// Decides, line by line, which lines stay.
#[derive(Default)]
pub struct Preprocessor {
    in_ifdef: Option<Ifdef>,
    in_comment: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Ifdef {
    Kept,
    Dropped,
}

impl Preprocessor {
    pub fn keeps(&mut self, line: &str) -> bool {
        if self.in_ifdef.is_some() && line.starts_with("#endif") {
            self.in_ifdef = None;
            return false;
        }
        if self.in_ifdef.is_none()
            && let Some(name) = line.strip_prefix("#ifdef")
        {
            let defined = ["MOTIF1_2", "MOTIF1_3", "MOTIF1_4"].contains(&name.trim());
            self.in_ifdef = Some(if defined { Ifdef::Kept } else { Ifdef::Dropped });
            return false;
        }
        let opened = line.split_once("/*").map(|(_, after)| after);
        if self.in_ifdef == Some(Ifdef::Dropped) || opened.is_some_and(|it| it.contains("*/")) {
            return false;
        }
        let dropped = self.in_comment || opened.is_some();
        self.in_comment = dropped && !(self.in_comment && line.contains("*/"));
        !dropped
    }
}
