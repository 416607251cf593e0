<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.batchwright.Batchwright</id>
  <name>Batchwright</name>
  <summary>Compose, check and submit jobs to Slurm and LSF clusters</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Batchwright takes you from a program to a running job on your university's cluster. It checks every edit against
      the cluster's nodes and limits, verifies the host's key, submits the job once, and explains what became of it.
    </p>
    <ul>
      <li>Offers fixes that fit when a job could never start</li>
      <li>Opens any job script, and keeps it on screen beside the form</li>
      <li>Learns a cluster from its login host</li>
      <li>Sets up a class from one course file</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.batchwright.Batchwright.desktop</launchable>
  <provides>
    <binary>batchwright</binary>
    <binary>batchwright-cli</binary>
    <mediatype>application/x-batchwright-course</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
