"""The task folder and its ledger. Nothing here knows of Scrapy or HTML."""
