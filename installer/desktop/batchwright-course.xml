<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-batchwright-course">
    <comment>Batchwright course</comment>
    <sub-class-of type="application/toml"/>
    <sub-class-of type="text/plain"/>
    <icon name="batchwright"/>
    <glob pattern="*.course.toml" weight="60"/>
  </mime-type>
</mime-info>
