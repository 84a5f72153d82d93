# The site's settings. site.py adds its folders and its navigation.
site_name: CUDA Ladder
strict: true
validation:
  omitted_files: ignore # Some sources are reached only by a link.
  anchors: warn
  unrecognized_links: warn

theme:
  name: material
  font: false # The usual fonts come from the network.
  icon:
    logo: material/ladder
  features: [content.code.copy, navigation.indexes, navigation.prune, navigation.top]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, primary: blue grey }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, primary: blue grey }

plugins: [search, offline]
extra:
  polyfills: [assets/iframe-worker.js] # Without a script of this name, the offline plugin fetches one.
extra_css: [assets/book.css]

markdown_extensions:
  - attr_list
  - tables
  - pymdownx.superfences
  - pymdownx.highlight
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } } # as on GitHub
