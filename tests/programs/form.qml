// The controls of Qt Quick, which draws its menus and dialogs inside the window.
import QtQuick
import QtQuick.Controls

ApplicationWindow {
    visible: true
    width: 400
    height: 400
    menuBar: MenuBar {
        Menu {
            title: "&File"
            Action {
                text: "&About"
                onTriggered: about.open()
            }
            Menu {
                title: "Recent"
                Action {
                    text: "notes"
                    onTriggered: console.log("picked notes")
                }
            }
        }
    }
    Column {
        TabBar {
            objectName: "pages"
            width: 200
            TabButton { text: "First" }
            TabButton { text: "Second" }
        }
        TextField {
            objectName: "secret"
            echoMode: TextInput.Password
        }
        ComboBox {
            objectName: "size"
            model: ["small", "medium", "large"]
        }
        Slider {
            objectName: "volume"
            to: 500
            stepSize: 1
        }
        BusyIndicator { objectName: "busy" }
        Button {
            text: "Locked"
            enabled: false
        }
        Button {
            text: "Apply"
            onClicked: console.log("applied")
        }
    }
    Dialog {
        id: about
        width: 300
        height: 350
        standardButtons: Dialog.Ok
    }
}
