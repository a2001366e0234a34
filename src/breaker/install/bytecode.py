"""Compiling the hook's modules without what only type checkers and readers need, as that loads faster."""

import ast
import marshal
from types import CodeType

_HOOK_PATH_MARK = b"\nfrom __future__ import annotations\n"


def compile_lean(source: bytes, name: str) -> bytes:
    """Marshalled code. Modules off the hook path keep their types, which a dataclass needs."""
    tree = ast.parse(source, name)
    if _HOOK_PATH_MARK in source and b"dataclasses import" not in source:
        tree = ast.fix_missing_locations(_WithoutTypes().visit(tree))
    return marshal.dumps(_without_positions(compile(tree, name, "exec", dont_inherit=True, optimize=2)))


def _without_positions(code: CodeType) -> CodeType:
    """They are a quarter of the bytes, and a hook prints no traceback."""
    constants = (_without_positions(each) if isinstance(each, CodeType) else each for each in code.co_consts)
    return code.replace(co_linetable=b"", co_consts=tuple(constants))


class _WithoutTypes(ast.NodeTransformer):
    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        return None if node.module == "__future__" else node

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        if isinstance(node.test, ast.Name) and node.test.id == "TYPE_CHECKING":
            return node.orelse or ast.Pass()
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return ast.Assign([node.target], self.visit(node.value)) if node.value else ast.Pass()
