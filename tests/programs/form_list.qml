// A list that builds only the delegates in view, and prints the one that is clicked.
import QtQuick
import QtQuick.Controls

ApplicationWindow {
    width: 200
    height: 200
    visible: true

    ListView {
        objectName: "lands"
        anchors.fill: parent
        model: 60
        delegate: ItemDelegate {
            required property int index
            text: "land " + (index + 1)
            onClicked: console.log(text)
        }
    }
}
