"""The item pipelines convert a page, download its images, and write its Markdown and its JSON."""

from ripperoni_scrapy.pipelines.convert import ConvertPipeline
from ripperoni_scrapy.pipelines.images import ImagesPipeline
from ripperoni_scrapy.pipelines.writers import JsonWriterPipeline, MarkdownWriterPipeline

__all__ = ["ConvertPipeline", "ImagesPipeline", "JsonWriterPipeline", "MarkdownWriterPipeline"]
