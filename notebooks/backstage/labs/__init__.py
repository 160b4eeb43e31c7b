"""The labs' checker. Each lab has its cases, its solutions and its usual mistakes."""

from .checker import Lab

__all__ = ["Lab"]
