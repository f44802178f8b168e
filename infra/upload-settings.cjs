const { PutObjectCommand, S3Client } = require('@aws-sdk/client-s3');

/** For `osls deploy`: puts the settings that no parameter holds beside the zips, and tells the stack where that is. */
module.exports = class UploadSettings {
  constructor(serverless) {
    this.hooks = { 'before:aws:deploy:deploy:updateStack': () => upload(serverless) };
  }
};

async function upload(serverless) {
  const { service } = serverless;
  const file = service.custom.settingsFile;
  if (!file) return;
  const aws = serverless.getProvider('aws');
  const Bucket = await aws.getServerlessDeploymentBucketName();
  // All that `osls remove` empties.
  const prefix = `${aws.getDeploymentPrefix()}/${service.service}/${aws.getStage()}/`;
  const put = new PutObjectCommand({ Bucket, Key: prefix + file.name, Body: Buffer.from(file.base64, 'base64') });
  await new S3Client(await aws.getAwsSdkV3Config()).send(put);
  service.provider.stackParameters = [
    ...(service.provider.stackParameters ?? []),
    { ParameterKey: 'CodeBucket', ParameterValue: Bucket },
    { ParameterKey: 'CodePrefix', ParameterValue: prefix },
  ];
}
