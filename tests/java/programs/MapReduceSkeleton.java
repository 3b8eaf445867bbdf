import java.io.IOException;
import java.net.InetAddress;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** IN OUT REDUCERS: pi as four times the mean of sqrt(1 - x * x). Each line is a number of samples. */
public class MapReduceSkeleton {
  public static class Sample extends Mapper<Object, Text, Text, DoubleWritable> {
    public void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
      int samples = Integer.parseInt(line.toString());
      double sum = 0;
      for (int index = 0; index < samples; index++) {
        sum += Math.sqrt(1 - Math.pow((index + 0.5) / samples, 2));
      }
      context.write(new Text("pi"), new DoubleWritable(sum / samples));
    }
  }

  public static class Mean extends Reducer<Text, DoubleWritable, Text, DoubleWritable> {
    public void reduce(Text key, Iterable<DoubleWritable> means, Context context)
        throws IOException, InterruptedException {
      java.util.DoubleSummaryStatistics all = new java.util.DoubleSummaryStatistics();
      means.forEach(mean -> all.accept(mean.get()));
      context.write(key, new DoubleWritable(4 * all.getAverage()));
    }
  }

  public static void main(String[] args) throws Exception {
    System.out.println(InetAddress.getLocalHost().getHostName());
    Job job = Job.getInstance();
    job.setJarByClass(MapReduceSkeleton.class);
    job.setMapperClass(Sample.class);
    job.setReducerClass(Mean.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(DoubleWritable.class);
    job.setNumReduceTasks(Integer.parseInt(args[2]));
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
