use crate::shell;

#[test]
fn a_service_starts_only_if_the_test_names_it() {
    let suite = shell(
        "Set home home",
        "gdbus call --session -d org.example.Echo -o / -m org.freedesktop.DBus.Peer.Ping",
    );
    suite.write(
        "home/.local/share/dbus-1/services/echo.service",
        "[D-BUS Service]\nName=org.example.Echo\nExec=/usr/bin/python3 -c \"from gi.repository import Gio, GLib; \
         Gio.bus_own_name(2, 'org.example.Echo', 0, None, None, None); GLib.MainLoop().run()\"\n",
    );
    suite.play().exits(1).says("asked for in vain: org.example.Echo");
    suite.xqa(&["-c", "--set", "services=org.example.Echo"]).exits(0);
    suite.xqa(&["-c", "--set", "services=org.example.None"]).exits(2).says("org.example.None");
}

#[test]
fn gsettings_last_for_the_test_and_no_longer() {
    let key = "org.gtk.Settings.FileChooser show-hidden";
    let lines = format!("gsettings get {key}; gsettings set {key} true; gsettings get {key}");
    assert_eq!(shell("", &lines).record(), "false\ntrue\n");
}

#[test]
fn a_running_program_hears_of_a_changed_setting() {
    let key = "org.gtk.Settings.FileChooser show-hidden";
    let lines =
        format!("gsettings monitor {key} & sleep 1; gsettings set {key} true; sleep 3; kill $!");
    assert_eq!(shell("", &lines).record(), "show-hidden: true\n");
}

#[test]
fn an_address_goes_into_the_output_and_starts_no_browser() {
    let suite = shell("", "xdg-open https://a.example/; gio open https://b.example/; sleep 1");
    let expected = "xqa: asked to open https://a.example/\nxqa: asked to open https://b.example/\n";
    assert_eq!(suite.record(), expected);
}
