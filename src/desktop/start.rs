//! Brings a desktop up.

use super::{
    Desktop, Display, Folder, Needs, Owner, Screen, Start, Supervisor, Variables, View, executable,
    files, font_choice, opener, server,
};
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::settings::Settings;
use std::path::Path;
use std::sync::atomic::Ordering::SeqCst;
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{
    self, AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, EventMask, PropMode,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::wrapper::ConnectionExt as _;

/// What a test asks of its desktop.
pub struct Request<'a> {
    pub name: &'a str,
    pub settings: &'a Settings,
    /// None if programs are to see the real paths.
    pub needs: Option<Needs>,
    pub with_gl: bool,
    /// A running X server to use in place of a private one.
    pub display: Option<&'a str>,
    /// Variables for every process.
    pub variables: &'a [(&'a str, &'a str)],
    /// X resources to add to those of the home.
    pub resources: &'a str,
    /// Whether SIGTERM makes programs call `exit`, at which coverage tools write their files.
    pub exit_on_terminate: bool,
}

impl Desktop {
    pub fn start(plan: &Request) -> Result<Self> {
        let settings = plan.settings;
        let folder = Folder::claim(plan.name)?;
        let mut supervisor = Supervisor::start(&folder, settings)?;
        let mut variables = Variables::new(&folder, settings, plan.variables)?;
        opener::install(&folder, &mut variables)?;
        files::make_home(&folder, settings.home.as_deref())?;
        font_choice::configure(&folder, &mut variables, &settings.fonts)?;
        let (display, own_socket) = match plan.display {
            None => server::start(&mut supervisor, &folder, &mut variables, settings, plan.with_gl)
                .map(|(display, socket)| (display, Some(socket)))?,
            Some(name) => {
                supervisor.pace_always(&format!("display {name} is not the test's own"));
                variables.set("DISPLAY", name);
                let usual = std::env::home_dir().unwrap_or_default().join(".Xauthority");
                variables.set("XAUTHORITY", std::env::var_os("XAUTHORITY").unwrap_or(usual.into()));
                (Display::connect(name)?, None)
            }
        };
        let view = match plan.needs.clone() {
            Some(mut needs) => {
                let authority = variables.get("XAUTHORITY").filter(|_| own_socket.is_none());
                needs.shared.extend(authority.map(Into::into));
                View::new(&folder, &needs, own_socket.as_ref().map(|socket| socket.number))?
            }
            None => View::default(),
        };
        let seal = &supervisor.page.seal;
        view.publish(seal);
        if let Some(seed) = settings.seed.filter(|_| !settings.network) {
            seal.seed.store(seed, SeqCst);
            seal.is_seeded.store(true, SeqCst);
        }
        let is_rootless = own_socket.is_none() && super::rootless::is_rootless(&display)?;
        let screen = Screen::new(&display, own_socket.is_some())?;
        let mut desktop = Self {
            display,
            variables,
            view,
            windows_mapped: 0,
            window_changes: 0,
            mapped_at: Default::default(),
            is_failure_known: false,
            screen,
            is_rootless,
            layout: None,
            mapped_files: Default::default(),
            own_socket,
            supervisor,
            folder,
        };
        if desktop.is_own_server() {
            desktop.furnish_server(plan)?;
        }
        desktop.listen()?;
        desktop.offer_bus(settings)?;
        if desktop.is_own_server() && !settings.wm.is_empty() {
            desktop.start_window_manager(&settings.wm)?;
        }
        desktop.supervisor.begin_order();
        desktop.supervisor.page.exit_on_terminate.store(plan.exit_on_terminate, SeqCst);
        Ok(desktop)
    }

    fn furnish_server(&mut self, plan: &Request) -> Result<()> {
        let (x, root) = (&self.display.x, self.display.root);
        let own = fs_err::read(self.folder.home().join(".Xdefaults"))?;
        let resources = [
            format!("Xft.dpi: {}\n", plan.settings.dpi).as_bytes(),
            &own,
            b"\n",
            plan.resources.as_bytes(),
        ]
        .concat();
        x.change_property8(
            PropMode::REPLACE,
            root,
            AtomEnum::RESOURCE_MANAGER,
            AtomEnum::STRING,
            &resources,
        )?;
        let rules = format!("evdev\0pc105\0{}\0\0\0", plan.settings.keyboard);
        x.change_property8(
            PropMode::REPLACE,
            root,
            self.display.atoms._XKB_RULES_NAMES,
            AtomEnum::STRING,
            rules.as_bytes(),
        )?;
        // The first faked event makes every client read the keymap again, so it comes before them.
        const LEFT_SHIFT: u8 = 50;
        self.fake(xproto::KEY_PRESS_EVENT, LEFT_SHIFT, Point::default())?;
        self.fake(xproto::KEY_RELEASE_EVENT, LEFT_SHIFT, Point::default())?;
        let bounds = self.display.bounds();
        self.fake(xproto::MOTION_NOTIFY_EVENT, 0, Point::new(bounds.width - 1, bounds.height - 1))
    }

    fn listen(&mut self) -> Result<()> {
        let x = &self.display.x;
        // A window manager grabs the server while it moves a window.
        x.xtest_grab_control(true)?;
        x.change_window_attributes(
            self.display.root,
            &ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY),
        )?;
        x.xkb_use_extension(1, 0)?.reply()?;
        let (changes, parts) = (
            xkb::EventType::NEW_KEYBOARD_NOTIFY | xkb::EventType::MAP_NOTIFY,
            xkb::MapPart::KEY_SYMS,
        );
        x.xkb_select_events(
            xkb::ID::USE_CORE_KBD.into(),
            0u16.into(),
            changes,
            parts,
            parts,
            &Default::default(),
        )?;
        self.settle()
    }

    fn start_window_manager(&mut self, words: &[String]) -> Result<()> {
        let package = Path::new(&words[0]).file_name().unwrap_or_default().to_string_lossy();
        let mut variables = self.variables.clone();
        // A window manager takes no text, and Xlib's compose table is half of mwm's start-up.
        variables.set("XCOMPOSEFILE", "/dev/null");
        self.supervisor.spawn(Start {
            owner: Owner::WindowManager,
            executable: &executable::require(&words[0], &package)?,
            words,
            variables: &variables.all,
            folder: &self.folder.home(),
            input: None,
            log: None,
        })?;
        self.settle()?;
        self.wait(super::PAUSE)
    }
}
