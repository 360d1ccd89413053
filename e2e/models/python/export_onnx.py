"""export_onnx.py REPOSITORY TASK FOLDER: downloads a model, and lays it out as @huggingface/transformers expects."""

import sys
from pathlib import Path

from onnxruntime.quantization import quantize_dynamic
from optimum.exporters.onnx import main_export


def export(repository: str, task: str, folder: str) -> None:
    main_export(repository, output=folder, task=task, do_validation=False)
    graphs = Path(folder, "onnx")
    graphs.mkdir()
    for file in Path(folder).glob("model.onnx*"):
        file.rename(graphs / file.name)
    if task == "text-classification":
        # Weights that use all 8 bits overflow on x86 processors without VNNI, and every text then gets the same score.
        quantize_dynamic(graphs / "model.onnx", graphs / "model_quantized.onnx", per_channel=True, reduce_range=True)


if __name__ == "__main__":
    export(*sys.argv[1:])
