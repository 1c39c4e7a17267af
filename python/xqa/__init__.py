"""Drive X11 programs on a private desktop, with the commands of xqa's scripts."""

from .desktop import Desktop, Near, Syntax
from .server import BadInput, Crashed, Error, Failed, Hung, Server

__all__ = ["BadInput", "Crashed", "Desktop", "Error", "Failed", "Hung", "Near", "Server", "Syntax"]
