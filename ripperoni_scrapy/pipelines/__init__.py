"""Item pipelines: convert, download images, write Markdown, write JSON."""

from ripperoni_scrapy.pipelines.convert import ConvertPipeline
from ripperoni_scrapy.pipelines.images import ImagesPipeline
from ripperoni_scrapy.pipelines.writers import JsonWriterPipeline, MarkdownWriterPipeline

__all__ = ["ConvertPipeline", "ImagesPipeline", "JsonWriterPipeline", "MarkdownWriterPipeline"]
