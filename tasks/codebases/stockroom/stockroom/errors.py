"""The ways in which a request can be refused."""


class StockError(Exception):
    """A refused request. The warehouse is left as it was."""


class BadInput(StockError):
    """A value is malformed or breaks a rule."""


class NotFound(StockError):
    """No such product, lot or order."""


class Shortage(StockError):
    """There is too little free stock."""

    def __init__(self, wanted: int, free: int):
        super().__init__(f"wanted {wanted}, but only {free} free")
        self.wanted = wanted
        self.free = free
