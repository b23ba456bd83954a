"""SigLIP2, which puts photos and words into one space, in int8 on ONNX Runtime."""
