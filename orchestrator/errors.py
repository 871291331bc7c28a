"""The errors that users see. Anything else that escapes is a bug."""


class NetConfBenchError(Exception):
    """The root of our errors. The message names the cause and, where there is one, the cure."""


class InputError(NetConfBenchError):
    """A file, argument or setting is wrong. Commands exit with 2."""


class LabError(NetConfBenchError):
    """The lab failed. The trial is an error, never a score."""


class EndpointError(NetConfBenchError):
    """A model's endpoint failed. The trial is an error, never a score."""
