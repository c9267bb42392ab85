from simulators.interface import ScriptedWheel


def frame(text):
    return f"${text}*{sum(text.encode()) % 256:02X}\n".encode()


class Wheel(ScriptedWheel):
    idle = frame("IDLE")

    def script(self, pocket, mishap):
        return [frame("BALL"), frame("DROP"), frame(f"REST {pocket} {1 if mishap else 5} CW CCW")]
