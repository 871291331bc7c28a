"""How the commands of one `update-cfg` are typed."""

import re

from orchestrator.ani.modes import EXEC, TEXT, abbreviates, mode
from orchestrator.ani.operations import Json
from orchestrator.ani.writes import Session
from orchestrator.ios.execline import starts_configuring
from orchestrator.ios.reply import Failure, Reply


def lines_of(command: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", command.rstrip("\r\n"))


def failed(command: str, error: Failure, message: str) -> Json:
    return {"command": command, "status": "error", "error": error, "message": message}


class Paste:
    """Types one call's commands into a fresh session, starting in global configuration mode."""

    def __init__(self, session: Session) -> None:
        self._terminal = session
        self._commands = 0
        # For each line that the terminal has been sent, the place of its command.
        self._places: list[int] = []
        # Why the command at a place was refused, once it came to take effect.
        self.taken_back: dict[int, str] = {}
        self._type("configure terminal")

    def send(self, command: str) -> Json:
        self._commands += 1
        replies = [self._send_line(line) for line in lines_of(command)]
        for reply in replies:
            if reply.error:
                return failed(command, reply.error, reply.output.strip("\r\n"))
        output = "\n".join(text for reply in replies if (text := reply.output.strip("\r\n")))
        return {"command": command, "status": "success"} | ({"output": output} if output else {})

    def finish(self) -> bool:
        """Take the default answer to what the device still asks. False if it awaits text even then."""
        for _ in range(3):
            if mode(self._terminal.prompt) == TEXT:
                self._send_line("")
        if mode(self._terminal.prompt) not in (EXEC, TEXT):
            self._send_line("end")
        return mode(self._terminal.prompt) != TEXT

    def close(self) -> None:
        self._terminal.close()

    def _send_line(self, line: str) -> Reply:
        prompt = self._terminal.prompt
        if mode(prompt) not in (EXEC, TEXT):
            if abbreviates(line, "enable", 2):
                return Reply("", prompt)
            if starts_configuring(line):
                self._send_line("end")
                return Reply("", self._type("configure terminal").prompt)
        reply = self._type(line)
        if reply.closed:
            self._terminal.reconnect()
            self._places = []
        return reply

    def _type(self, line: str) -> Reply:
        self._places.append(self._commands - 1)
        reply = self._terminal.send(line)
        self.taken_back |= {self._places[number]: message for number, _, message in reply.taken_back}
        return reply
