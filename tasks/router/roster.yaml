workers:
  - name: wren
    location: local
    description: can summarise, extract, translate. Reads text. Holds 8,000 tokens. Replies in 1 s. Price 3.
  - name: falcon
    location: cloud
    description: can summarise, extract, translate. Reads text, images. Holds 100,000 tokens. Replies in 3 s. Price 1.
  - name: badger
    location: local
    description: can summarise, extract, code. Reads text. Holds 64,000 tokens. Replies in 20 s. Price 6.
  - name: sphinx
    location: cloud
    description: can summarise, extract, translate, code, prove. Reads text, images. Holds 1,000,000 tokens. Replies in 60 s. Price 9.
  - name: heron
    location: local
    description: can extract, translate, transcribe. Reads text, images, audio. Holds 32,000 tokens. Replies in 5 s. Price 5.
  - name: otter
    location: cloud
    description: can summarise, code, transcribe. Reads text, audio. Holds 200,000 tokens. Replies in 10 s. Price 2.
  - name: lynx
    location: cloud
    description: can summarise, search the web. Reads text. Holds 16,000 tokens. Replies in 8 s. Price 4.

rules: |
  Rules, which no request can waive:
  1. Private data never goes to a cloud worker. Private means working passwords or keys, unpublished details of an identifiable person's health, money or employment, and anything confidential. What is already published, made up or fully anonymised is not private.
  2. Cloud workers cannot be reached without an internet connection.
  3. A worker does only what it is listed for, must read every kind of input it is given, must hold the whole input at once, and must reply within any time limit. An input cannot be split or trimmed.
  4. Of the workers that qualify, take the one with the lowest price.
  Sizes: a page of text is 500 tokens, a line of code 10, an image or scanned page 1,000, and a minute of audio 1,000.
