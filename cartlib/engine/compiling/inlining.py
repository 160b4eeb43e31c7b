"""How numba is to treat a helper, which only ever runs inside its callers.

It may return a slice, which numba refuses when reference counts are off: every array here belongs
to Python, and outlives the call. And it is optimised once, with the entry that it ends up in.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NopythonTypeInference


@register_pass(mutates_CFG=True, analysis_only=False)
class AllowingSlices(NopythonTypeInference):
    """numba's inference of types, told that reference counts are on."""

    _name = "type_inference_allowing_slices"

    def run_pass(self, state: Any) -> bool:
        target = state.targetctx
        state.targetctx = target.subtarget(enable_nrt=True)
        changed = super().run_pass(state)
        state.targetctx = target
        return changed


class OnlyForLinking(JITCodeLibrary):
    """Code that is kept for its callers, and never optimised by itself."""

    def _optimize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # keeps a copy for the callers
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "internal"  # nothing here calls it, so it is dropped at once
        super()._optimize_final_module()


class Helper(Compiler):
    """numba's compiler, with those two changes."""

    def define_pipelines(self) -> list[Any]:
        self.state.library = OnlyForLinking(self.state.targetctx.codegen(), "helper")
        (pipeline,) = super().define_pipelines()
        swap = {NopythonTypeInference: AllowingSlices}
        pipeline.passes = [(swap.get(step, step), name) for step, name in pipeline.passes]
        pipeline.finalize()
        return [pipeline]
